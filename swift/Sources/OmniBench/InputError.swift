import Foundation

/// Bad usage or input. The message names the file or item, the cause and the fix.
public struct InputError: LocalizedError, CustomStringConvertible, Equatable, Sendable {
    public let description: String
    public var errorDescription: String? { description }

    init(_ description: String) {
        self.description = description
    }
}
