/// A strict JSON reader.
///
/// Foundation's would merge keys that differ only by Unicode normalization, and 1 with 1.0.
struct JSONParser {
    private static let deepest = 2 * Limits.nesting
    /// As many as the longest line can hold. It bounds the memory of one value in a far larger document.
    private static let mostValues = Limits.lineBytes / 2

    private let bytes: UnsafeRawBufferPointer
    private(set) var offset = 0
    private var values = 0

    init(_ bytes: UnsafeRawBufferPointer) {
        self.bytes = bytes
    }

    mutating func readValue() throws -> JSONValue {
        values = 0
        return try value(depth: 0)
    }

    /// Calls `member` with each key. It must read that key's value.
    mutating func readObject(member: (inout Self, String) throws -> Void) throws {
        try sequence("{", "}") { parser in
            let key = try parser.string()
            try parser.expect(":")
            try member(&parser, key)
        }
    }

    /// Calls `item` at each item. It must read that item.
    mutating func readArray(item: (inout Self) throws -> Void) throws {
        try sequence("[", "]", item)
    }

    mutating func readEnd() throws {
        skipSpace()
        guard offset == bytes.count else { throw Fault("JSON is malformed: trailing characters") }
    }

    mutating func skipSpace() {
        while next == 0x20 || next == 0x0A || next == 0x0D || next == 0x09 { offset += 1 }
    }

    /// Zero at the end, which no rule of JSON accepts.
    private var next: UInt8 { offset < bytes.count ? bytes[offset] : 0 }

    private var unexpected: Fault {
        Fault(offset < bytes.count ? "JSON is malformed: invalid character" : "it ends too early")
    }

    private mutating func take(_ character: Unicode.Scalar) -> Bool {
        guard next == UInt8(ascii: character) else { return false }
        offset += 1
        return true
    }

    private mutating func expect(_ character: Unicode.Scalar) throws {
        skipSpace()
        guard take(character) else { throw unexpected }
    }

    private mutating func sequence(
        _ opening: Unicode.Scalar, _ closing: Unicode.Scalar, _ element: (inout Self) throws -> Void
    ) throws {
        try expect(opening)
        skipSpace()
        if take(closing) { return }
        repeat {
            skipSpace()
            try element(&self)
            skipSpace()
        } while take(",")
        try expect(closing)
    }

    private mutating func value(depth: Int) throws -> JSONValue {
        values += 1
        guard depth <= Self.deepest else { throw Fault("nested too deeply") }
        guard values <= Self.mostValues else { throw Fault("one field holds too many values") }
        skipSpace()
        switch Unicode.Scalar(next) {
        case "\"": return .string(try string())
        case "n": return try literal("null", .null)
        case "t": return try literal("true", true)
        case "f": return try literal("false", false)
        case "[":
            var items: [JSONValue] = []
            try readArray { items.append(try $0.value(depth: depth + 1)) }
            return .array(items)
        case "{":
            var members: [JSONObject.Element] = []
            try readObject { members.append(($1, try $0.value(depth: depth + 1))) }
            return .object(JSONObject(members))
        default: return try number()
        }
    }

    private mutating func literal(_ word: String, _ value: JSONValue) throws -> JSONValue {
        for character in word.unicodeScalars where !take(character) { throw unexpected }
        return value
    }

    private mutating func digits() throws {
        let start = offset
        while next >= 0x30, next <= 0x39 { offset += 1 }
        guard offset > start else { throw unexpected }
    }

    private mutating func number() throws -> JSONValue {
        let start = offset
        _ = take("-")
        if !take("0") { try digits() }
        if take(".") { try digits() }
        if take("e") || take("E") {
            _ = take("+") || take("-")
            try digits()
        }
        guard offset - start <= Limits.lineBytes else { throw Fault("a number is too long") }
        let text = String(decoding: slice(from: start), as: UTF8.self)
        if let integer = Int(text) { return .integer(integer) }
        guard let number = Double(text), number.isFinite else { throw Fault("a number is out of range") }
        return .number(number)
    }

    private func slice(from start: Int) -> UnsafeRawBufferPointer {
        UnsafeRawBufferPointer(rebasing: bytes[start..<offset])
    }

    private mutating func string() throws -> String {
        try expect("\"")
        let opening = offset
        var unescaped: [UInt8] = []
        while true {
            let start = offset
            offset = bytes.endOfPlainText(from: start)
            guard offset - opening <= Limits.lineBytes else { throw Fault("a string is too long") }
            let plain = slice(from: start)
            if start == opening, take("\"") { return try Self.text(plain) }
            unescaped.append(contentsOf: plain)
            if take("\"") { return try unescaped.withUnsafeBytes(Self.text) }
            guard take("\\") else { throw unexpected }
            try escape(into: &unescaped)
        }
    }

    private static func text(_ utf8: UnsafeRawBufferPointer) throws -> String {
        // Decoding repairs what is invalid, and so changes it.
        let text = String(decoding: utf8, as: UTF8.self)
        guard text.withBytes({ $0.compared(to: utf8) }) == 0 else { throw Fault("a string is not UTF-8") }
        return text
    }

    private mutating func escape(into text: inout [UInt8]) throws {
        if take("/") { return text.append(ascii: "/") }
        if let short = shortEscapes.first(where: { $0.letter == next }) {
            offset += 1
            return text.append(short.byte)
        }
        var code = try codeUnit()
        if 0xD800..<0xDC00 ~= code, take("\\"), case let low = try codeUnit(), 0xDC00..<0xE000 ~= low {
            code = 0x10000 + (code - 0xD800) << 10 + (low - 0xDC00)
        }
        guard let scalar = Unicode.Scalar(code) else { throw Fault("a string holds a lone surrogate") }
        UTF8.encode(scalar) { text.append($0) }
    }

    private mutating func codeUnit() throws -> Int {
        guard take("u") else { throw unexpected }
        var code = 0
        for _ in 0..<4 {
            guard let digit = Character(Unicode.Scalar(next)).hexDigitValue else { throw unexpected }
            code = code * 16 + digit
            offset += 1
        }
        return code
    }
}

extension JSONValue {
    package init(parsing bytes: UnsafeRawBufferPointer) throws {
        var parser = JSONParser(bytes)
        self = try parser.readValue()
        try parser.readEnd()
    }
}
