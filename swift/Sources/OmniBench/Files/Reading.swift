import Foundation

// A dataset may come from a stranger: no link leads out of its folder, or to a pipe that never ends.
extension URL {
    /// This file or, where it is a folder, the file of that name in it.
    func locating(_ name: String) throws -> URL {
        guard isFileURL else { throw InputError("\(self) is not a file's URL. Use URL(filePath:).") }
        return isFolder ? try member(name) : self
    }

    /// A regular file that lies within this folder.
    func member(_ name: String) throws -> URL {
        let file = appendingPathComponent(name, isDirectory: false)
        guard file.status?.kind == S_IFREG, let real = file.realPath, let folder = realPath else {
            throw InputError("\(path) holds no file \(name).")
        }
        let components = { (path: String) in path.utf8.split(separator: UInt8(ascii: "/")).map(Array.init) }
        guard components(real).starts(with: components(folder)) else {
            throw InputError("\(file.path) is a link that leads out of its folder. Copy the file in.")
        }
        return file
    }

    /// The file is mapped, so one that goes wrong early is refused without reading the rest.
    func withContents<Result>(limit: Int = .max, _ body: (UnsafeRawBufferPointer) throws -> Result) throws
        -> Result
    {
        guard let status, status.kind == S_IFREG else {
            throw InputError("Cannot read \(path): there is no such file. Check the path.")
        }
        guard status.st_size <= limit else {
            throw InputError("\(path) is larger than the limit of \(limit >> 30) GiB.")
        }
        let data: Data
        do {
            data = try Data(contentsOf: self, options: .alwaysMapped)
        } catch {
            throw InputError("Cannot read \(path): \(error.localizedDescription)")
        }
        return try data.withUnsafeBytes(body)
    }

    var isFolder: Bool { status?.kind == S_IFDIR }

    /// Of the file that links lead to; nil where there is none.
    var status: stat? {
        var status = stat()
        return stat(path, &status) == 0 ? status : nil
    }

    /// Without links; nil where there is no such file.
    var realPath: String? {
        guard let real = realpath(path, nil) else { return nil }
        defer { free(real) }
        return String(cString: real)
    }
}

extension stat {
    fileprivate var kind: mode_t { st_mode & S_IFMT }
}
