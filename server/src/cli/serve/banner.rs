//! What the server says when it is ready. Programs read the one line on standard output; the rest is for people.

use std::io::{self, IsTerminal, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};

use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

/// Never reached: it is set aside for documentation, so only the default route leads there.
const FAR_AWAY: (Ipv4Addr, u16) = (Ipv4Addr::new(203, 0, 113, 1), 9);

/// The address that other devices most likely reach.
pub fn lan_url(port: u16) -> Option<String> {
    let addresses = if_addrs::get_if_addrs().ok()?.into_iter().filter_map(|interface| match interface.ip() {
        IpAddr::V4(ip) if !ip.is_loopback() => Some(ip),
        _ => None,
    });
    Some(format!("http://{}:{port}", likeliest(addresses, default_routes_address())?))
}

/// Connecting a UDP socket sends nothing, but makes the system choose the address that it would send from.
fn default_routes_address() -> Option<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect(FAR_AWAY).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

/// That of the default route. On a network that leads nowhere, a home network's comes before a container bridge's.
fn likeliest(addresses: impl Iterator<Item = Ipv4Addr>, routed: Option<IpAddr>) -> Option<Ipv4Addr> {
    addresses.min_by_key(|&ip| {
        (Some(ip.into()) != routed, ip.octets()[..2] != [192, 168], ip.octets()[0] != 10, ip.is_link_local())
    })
}

/// Who else can open the page.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    ThisMachine,
    Lan(&'a str),
    /// The root of `--public-url`.
    Public(&'a str),
    NoNetwork,
    /// The operator has chosen an address or a proxy, and needs no hint.
    AsArranged,
}

/// With `json_logs`, standard error holds nothing but those.
pub fn print(address: SocketAddr, reach: Reach, key: &str, json_logs: bool) {
    // The server runs on, whether or not anyone reads this.
    let _ = writeln!(io::stdout(), "lifejar listening on http://{address}");
    let say = |note: &str| if json_logs { tracing::info!("{note}") } else { _ = writeln!(io::stderr(), "{note}") };
    // Only on a terminal, since anything else may be a log.
    if io::stderr().is_terminal() && !json_logs {
        let local = if address.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, address.port()).into() } else { address };
        let key: String = url::form_urlencoded::byte_serialize(key.as_bytes()).collect();
        let root = if let Reach::Public(root) = reach { root.to_owned() } else { format!("http://{local}") };
        say(&format!("To be its keeper, open {root}/#key={key} (and keep that link to yourself)."));
    }
    match reach {
        Reach::ThisMachine => say("Only this machine can reach it; --lan lets phones join."),
        Reach::Lan(url) => {
            say(&format!("Other devices on this network can open {url}"));
            if !json_logs {
                say(&qr_code(url));
            }
        }
        Reach::Public(root) => say(&format!("Visitors find it at {root}/")),
        Reach::NoNetwork => say("This machine has no network address for other devices to open."),
        Reach::AsArranged => {}
    }
}

/// Drawn for a dark terminal. Cameras read it inverted too.
fn qr_code(url: &str) -> String {
    let draw = |code: QrCode| code.render::<Dense1x2>().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    QrCode::new(url).map(draw).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_route_wins_over_a_virtual_machines_network() {
        let [bridge, virtual_machines, school] =
            ["172.17.0.1", "192.168.122.1", "10.4.0.7"].map(|ip| ip.parse().unwrap());
        let choose = |routed: Option<Ipv4Addr>| {
            likeliest([bridge, virtual_machines, school].into_iter(), routed.map(IpAddr::V4))
        };
        assert_eq!([choose(Some(school)), choose(None)], [Some(school), Some(virtual_machines)]);
    }
}
