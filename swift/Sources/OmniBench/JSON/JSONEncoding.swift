/// The two ways in which omnibench writes JSON.
enum JSONStyle {
    /// Files: keys in UTF-8 order, and 1.0 stays 1.0. The very bytes that the Python producer writes.
    case artifact
    /// Digests: RFC 8785. Keys in UTF-16 order, and numbers as ECMAScript writes them.
    case canonical
}

extension JSONValue {
    /// The RFC 8785 form.
    package var canonicalBytes: [UInt8] {
        var bytes: [UInt8] = []
        bytes.append(self, .canonical)
        return bytes
    }

    /// One line of JSON Lines.
    package var line: [UInt8] {
        var bytes: [UInt8] = []
        bytes.reserveCapacity(512)
        bytes.append(self, .artifact)
        bytes.append(ascii: "\n")
        return bytes
    }
}

extension [UInt8] {
    mutating func append(ascii character: Unicode.Scalar) {
        append(UInt8(ascii: character))
    }

    mutating func append(text: String) {
        text.withBytes { append(contentsOf: $0) }
    }

    mutating func append(_ value: JSONValue, _ style: JSONStyle) {
        switch value {
        case .null: append(text: "null")
        case .bool(let flag): append(text: flag ? "true" : "false")
        case .integer(let number) where style == .artifact: append(text: String(number))
        case .integer(let number): append(number: Double(number), style)
        case .number(let number): append(number: number, style)
        case .string(let text): text.withBytes { append(quoting: $0) }
        case .array(let items):
            append(ascii: "[")
            for (position, item) in items.enumerated() {
                if position > 0 { append(ascii: ",") }
                append(item, style)
            }
            append(ascii: "]")
        case .object(let members) where style == .artifact: append(members: members, style)
        case .object(let members):
            append(members: members.sorted { $0.key.utf16.lexicographicallyPrecedes($1.key.utf16) }, style)
        }
    }

    private mutating func append(members: some Collection<JSONObject.Element>, _ style: JSONStyle) {
        append(ascii: "{")
        for (position, member) in members.enumerated() {
            if position > 0 { append(ascii: ",") }
            member.key.withBytes { append(quoting: $0) }
            append(ascii: ":")
            append(member.value, style)
        }
        append(ascii: "}")
    }

    private mutating func append(quoting text: UnsafeRawBufferPointer) {
        append(ascii: "\"")
        var start = 0
        while true {
            let end = text.endOfPlainText(from: start)
            append(contentsOf: UnsafeRawBufferPointer(rebasing: text[start..<end]))
            if end == text.count { break }
            append(ascii: "\\")
            if let escape = shortEscapes.first(where: { $0.byte == text[end] }) {
                append(escape.letter)
            } else {
                append(text: (text[end] < 0x10 ? "u000" : "u00") + String(text[end], radix: 16))
            }
            start = end + 1
        }
        append(ascii: "\"")
    }
}

/// The bytes that JSON writes as a backslash and one letter.
let shortEscapes: [(byte: UInt8, letter: UInt8)] = Array(zip("\n\"\\\t\r\u{8}\u{c}".utf8, "n\"\\trbf".utf8))

extension UnsafeRawBufferPointer {
    /// Where the next quote, backslash or control character is, or else the end.
    func endOfPlainText(from start: Int) -> Int {
        let ones: UInt64 = 0x0101_0101_0101_0101
        var position = start
        // Eight bytes at a time: a subtraction sets the top bit of any byte that was too small for it.
        while position + 8 <= count {
            let word = loadUnaligned(fromByteOffset: position, as: UInt64.self)
            let (quotes, backslashes) = (word ^ (ones &* 0x22), word ^ (ones &* 0x5C))
            let borrows = (word &- ones &* 0x20) | (quotes &- ones) | (backslashes &- ones)
            if borrows & ~word & (ones &* 0x80) != 0 { break }
            position += 8
        }
        while position < count, self[position] >= 0x20, self[position] != 0x22, self[position] != 0x5C {
            position += 1
        }
        return position
    }
}
