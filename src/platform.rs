//! All code that depends on the operating system. Each function states what it does on the other systems.

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;

/// What the user or the system asks of a running workbench.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    /// Stop until resumed.
    Suspend,
    /// Exit.
    Terminate,
}

/// Creates a directory and its parents for the owner only. On Windows they inherit the profile's access list.
pub(crate) fn create_private_directory(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Gives the file to its owner only, whatever the mode of the one that it replaces. On Windows it inherits its
/// directory's access list.
pub(crate) fn restrict_to_owner(options: &mut atomic_write_file::OpenOptions) {
    cfg_select! {
        unix => {
            std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
            atomic_write_file::unix::OpenOptionsExt::preserve_mode(options, false);
        }
        _ => _ = options,
    }
}

/// Whether its group and all other users may read a file, or enter a directory. On Windows, false.
pub(crate) fn is_public(metadata: &Metadata) -> bool {
    cfg_select! {
        unix => {
            let bits = if metadata.is_dir() { 0o011 } else { 0o044 };
            std::os::unix::fs::MetadataExt::mode(metadata) & bits == bits
        }
        _ => {
            _ = metadata;
            false
        }
    }
}

/// A key that changes whenever the file's content does: no program can set ctime back. `None` for a file so
/// recent that another write could get the same ctime, and on Windows, whose times can all be set.
pub(crate) fn build_change_key(metadata: &Metadata) -> Option<String> {
    cfg_select! {
        unix => {
            use std::os::unix::fs::MetadataExt;
            const MIN_AGE_SECONDS: i64 = 3;
            let now = std::time::SystemTime::UNIX_EPOCH.elapsed().ok()?.as_secs() as i64;
            let key = (metadata.dev(), metadata.ino(), metadata.len(), metadata.ctime(), metadata.ctime_nsec());
            (metadata.ctime() + MIN_AGE_SECONDS < now).then(|| format!("{key:?}"))
        }
        _ => {
            _ = metadata;
            None
        }
    }
}

/// Asks Linux for huge pages: with small ones, most random reads of a large matrix also miss the TLB.
pub(crate) fn request_huge_pages(buffer: &[f32]) {
    cfg_select! {
        target_os = "linux" => {
            const PAGE_BYTES: usize = 2 << 20;
            let start = buffer.as_ptr().cast::<u8>();
            let offset = start.align_offset(PAGE_BYTES);
            if let Some(byte_count @ PAGE_BYTES..) = size_of_val(buffer).checked_sub(offset) {
                let length = byte_count / PAGE_BYTES * PAGE_BYTES;
                // SAFETY: the range lies inside the buffer, and the advice does not change its content.
                unsafe { libc::madvise(start.add(offset).cast_mut().cast(), length, libc::MADV_HUGEPAGE) };
            }
        }
        _ => _ = buffer,
    }
}

/// By default glibc keeps freed blocks of up to 32 MB, which adds a third to a build's peak memory.
///
/// # Safety
///
/// No other thread may be running.
pub unsafe fn release_freed_memory_early() {
    // SAFETY: the caller guarantees that no other thread allocates.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 4 << 20);
    }
}

/// Calls `handle` on a new thread for each signal, until it returns false. Windows has no such signals.
pub fn listen_for_signals(mut handle: impl FnMut(Signal) -> bool + Send + 'static) -> io::Result<()> {
    cfg_select! {
        unix => {
            use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
            let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
            let convert_signal = |number| if number == SIGTSTP { Signal::Suspend } else { Signal::Terminate };
            std::thread::spawn(move || signals.forever().map(convert_signal).all(&mut handle));
        }
        _ => _ = &mut handle,
    }
    Ok(())
}

/// Stops the process as a shell expects, and returns when it is resumed. On Windows it returns at once.
pub fn suspend_process() -> io::Result<()> {
    #[cfg(unix)]
    signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP)?;
    Ok(())
}

/// From now on, reading a memory-mapped file that another program has truncated restores the terminal's present
/// mode, writes `message` to standard error and exits with status 2. Windows refuses such a truncation.
pub fn exit_on_truncated_map(message: String) {
    cfg_select! {
        unix => {
            use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::SeqCst};

            struct ExitPlan {
                terminal_mode: Option<libc::termios>,
                message: String,
            }
            static PLAN: AtomicPtr<ExitPlan> = AtomicPtr::new(std::ptr::null_mut());
            static IS_EXITING: AtomicBool = AtomicBool::new(false);

            extern "C" fn handle_bus_error(_: libc::c_int) {
                // SAFETY: a plan is stored before the handler is installed and never freed, and POSIX lists
                // these four functions as async-signal-safe.
                unsafe {
                    while IS_EXITING.swap(true, SeqCst) {
                        libc::pause();
                    }
                    let ExitPlan { terminal_mode, message } = &*PLAN.load(SeqCst);
                    if let Some(mode) = terminal_mode {
                        libc::tcsetattr(libc::STDIN_FILENO, libc::TCSANOW, mode);
                    }
                    libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
                    libc::_exit(2);
                }
            }

            // SAFETY: all-zero bytes are a valid `termios`, and the handler has the signature of `signal`.
            unsafe {
                let mut mode = std::mem::zeroed();
                let terminal_mode = (libc::tcgetattr(libc::STDIN_FILENO, &mut mode) == 0).then_some(mode);
                PLAN.store(Box::into_raw(Box::new(ExitPlan { terminal_mode, message })), SeqCst);
                libc::signal(libc::SIGBUS, handle_bus_error as *const () as libc::sighandler_t);
            }
        }
        _ => drop(message),
    }
}
