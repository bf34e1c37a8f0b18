import Foundation

/// An unbuffered file: once `write` returns, no crash of this process can lose the bytes.
final class OpenFile {
    let descriptor: Int32
    private let name: String

    /// Messages call the file by `name`, or else by its path.
    init(_ path: String, flags: Int32, name: String? = nil) throws {
        let name = name ?? path
        let descriptor = open(path, flags | O_CLOEXEC, 0o666)
        guard descriptor >= 0 else { throw InputError(errno, writing: name) }
        self.descriptor = descriptor
        self.name = name
    }

    deinit {
        close(descriptor)
    }

    /// Writes at `offset`, or else where the last write ended.
    func write(_ bytes: [UInt8], at offset: Int? = nil) throws {
        try bytes.withUnsafeBytes { bytes in
            var done = 0
            while done < bytes.count {  // a disk that fills up takes part of it
                let (start, count) = (bytes.baseAddress! + done, bytes.count - done)
                let written =
                    offset.map { pwrite(descriptor, start, count, off_t($0 + done)) }
                    ?? writeBytes(descriptor, start, count)
                guard written >= 0 || errno == EINTR else { throw InputError(errno, writing: name) }
                done += max(written, 0)
            }
        }
    }

    func synchronize() throws {
        guard fsync(descriptor) == 0 else { throw InputError(errno, writing: name) }
    }

    /// Makes a file that takes its place once all of it is written.
    static func replace(_ target: URL, with fill: (OpenFile) throws -> Void) throws {
        let draft = target.deletingLastPathComponent().path + "/.omnibench-\(UUID().uuidString).tmp"
        let file = try OpenFile(draft, flags: O_WRONLY | O_CREAT | O_EXCL, name: target.path)
        defer { unlink(draft) }
        try fill(file)
        try file.synchronize()
        guard rename(draft, target.path) == 0 else { throw InputError(errno, writing: target.path) }
    }
}

/// The C library's `write`, which the method of that name hides.
private func writeBytes(_ descriptor: Int32, _ start: UnsafeRawPointer, _ count: Int) -> Int {
    write(descriptor, start, count)
}

extension InputError {
    init(_ code: Int32, writing path: String) {
        self.init(
            "Cannot write \(path): \(String(cString: strerror(code))). Put that right, then resume the run.")
    }
}
