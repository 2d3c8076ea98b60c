//! Lets go of the program's code, so that a small `--memory` is left for the cells.
//!
//! Linux maps the code in large pieces around whatever is run, so starting up leaves 8 MiB of it resident, most of which
//! a run never needs. What it does need comes back from the file.

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn release() {
    // The linker defines both.
    unsafe extern "C" {
        static __executable_start: u8;
        static etext: u8;
    }
    let (start, end) = (&raw const __executable_start, &raw const etext);
    // SAFETY: these pages are mapped from the program's file and never written, so they read the same afterwards.
    unsafe { libc::madvise(start.cast_mut().cast(), end.addr() - start.addr(), libc::MADV_DONTNEED) };
}

#[cfg(not(target_os = "linux"))]
pub fn release() {}
