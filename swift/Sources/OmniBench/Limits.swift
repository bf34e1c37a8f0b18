/// The largest inputs that omnibench accepts. A character is a Unicode scalar, as in the schemas.
enum Limits {
    static let textCharacters = 1_000_000
    static let idCharacters = 1_000
    static let messageCharacters = 2_000
    static let lineBytes = 16 << 20
    static let documentBytes = 4 << 30
    static let samples = 5_000_000
    static let messages = 10_000
    static let clipSeconds = 6.0 * 3600
    static let nesting = 16
    static let wavChunks = 256
    static let seconds = 1e9
    static let count = 1_000_000_000
}
