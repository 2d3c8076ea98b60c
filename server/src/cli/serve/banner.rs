//! What the server says when it is ready. Programs read the one line on standard output; the rest is for people.

use std::io::{self, IsTerminal, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

/// The address that other devices most likely reach: a home network's, before a container bridge's or a VPN's.
pub fn lan_url(port: u16) -> Option<String> {
    let addresses = if_addrs::get_if_addrs().ok()?.into_iter().filter_map(|interface| match interface.ip() {
        IpAddr::V4(ip) if !ip.is_loopback() => Some(ip),
        _ => None,
    });
    let ip = addresses.min_by_key(|ip| (ip.octets()[..2] != [192, 168], ip.octets()[0] != 10, ip.is_link_local()))?;
    Some(format!("http://{ip}:{port}"))
}

/// Who else can open the page.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    ThisMachine,
    Lan(&'a str),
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
        say(&format!("To be its keeper, open http://{local}/#key={key} (and keep that link to yourself)."));
    }
    match reach {
        Reach::ThisMachine => say("Only this machine can reach it; --lan lets phones join."),
        Reach::Lan(url) => {
            say(&format!("Other devices on this network can open {url}"));
            if !json_logs {
                say(&qr_code(url));
            }
        }
        Reach::NoNetwork => say("This machine has no network address for other devices to open."),
        Reach::AsArranged => {}
    }
}

/// Drawn for a dark terminal. Cameras read it inverted too.
fn qr_code(url: &str) -> String {
    let draw = |code: QrCode| code.render::<Dense1x2>().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    QrCode::new(url).map(draw).unwrap_or_default()
}
