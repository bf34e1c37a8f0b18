import Foundation

/// A regular expression. Swift's own `Regex` cannot look behind, and matches by canonical equivalence.
struct Pattern: Sendable {
    private let expression: NSRegularExpression

    /// `source` is this package's own text, so a fault in it is a bug and not bad input.
    init(_ source: String) {
        expression = try! NSRegularExpression(pattern: source)
    }

    func occurs(in text: String) -> Bool {
        expression.firstMatch(in: text, range: text.wholeRange) != nil
    }

    func firstGroup(in text: String) -> String? {
        expression.firstMatch(in: text, range: text.wholeRange).map {
            NSString(string: text).substring(with: $0.range(at: 1))
        }
    }

    /// `$1` in `template` stands for the first group.
    func replacing(in text: String, with template: String) -> String {
        guard occurs(in: text) else { return text }
        return expression.stringByReplacingMatches(in: text, range: text.wholeRange, withTemplate: template)
    }
}

extension String {
    fileprivate var wholeRange: NSRange { NSRange(location: 0, length: utf16.count) }
}
