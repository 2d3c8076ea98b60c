//! Paths within the page, and the relative addresses by which its files name each other.

/// The path that a file means by a relative address.
pub fn resolve(file: &str, address: &str) -> Option<String> {
    if !address.starts_with("./") && !address.starts_with("../") {
        return None;
    }
    let mut parts: Vec<_> = file.split('/').collect();
    parts.pop();
    for part in address.split('/') {
        match part {
            "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// The address by which a file names a path.
pub fn address(file: &str, path: &str) -> String {
    match file.matches('/').count() {
        0 => format!("./{path}"),
        depth => "../".repeat(depth) + path,
    }
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
