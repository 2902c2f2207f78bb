//! Whether the reader of standard output keeps up.

/// More unread bytes than this are more than a line or two.
#[cfg(target_os = "linux")]
const MOST_UNREAD: u64 = 256;

/// Whether lines wait unread in a pipe that is still open.
#[cfg(target_os = "linux")]
pub fn reader_is_behind() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::fs::{FileType, fstat};

    let stdout = std::io::stdout();
    let is_pipe =
        fstat(&stdout).is_ok_and(|state| FileType::from_raw_mode(state.st_mode) == FileType::Fifo);
    if !is_pipe || rustix::io::ioctl_fionread(&stdout).unwrap_or(0) <= MOST_UNREAD {
        return false;
    }
    // A closed pipe must be written to, for the run to end.
    let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
    poll(&mut watched, Some(&Timespec::default())).is_ok()
        && !watched[0].revents().contains(PollFlags::ERR)
}

/// Other systems do not tell a writer.
#[cfg(not(target_os = "linux"))]
pub fn reader_is_behind() -> bool {
    false
}
