// So that a host needs no second import to name its files.
@_exported import struct Foundation.URL

/// What a ``Producer`` runs. Conform to ``Transcriber``, ``Generator`` or ``ChatGenerator``, or to several.
///
/// Calls come one at a time. An actor can hold a model that is not `Sendable`.
public protocol InferenceHost: Sendable {}

/// A host that turns speech into text.
public protocol Transcriber: InferenceHost {
    /// `language` is a BCP 47 tag. What this throws becomes the sample's error record.
    func transcribe(_ audio: Audio, language: String, task: BenchmarkTask) async throws -> Transcript
}

/// A host that hears speech as it is spoken. ``RunOptions/stream`` uses it.
public protocol StreamingTranscriber: InferenceHost {
    associatedtype Stream: SpeechStream
    /// Make it true if `feed` only hands the audio on, to another task or process.
    var worksBetweenCalls: Bool { get }
    func openStream(language: String, task: BenchmarkTask) async throws -> Stream
}

/// One clip on its way to a recognizer.
public protocol SpeechStream: Sendable {
    /// Takes 100 ms of audio at 16 kHz, or the rest. Gives the whole text so far, or nil if it is unchanged.
    func feed(_ samples: [Int16]) async throws -> String?
    func finish() async throws -> Transcript
    /// Called last, however the clip ends.
    func close() async
}

/// A stream whose text arrives between calls.
public protocol PushingSpeechStream: SpeechStream {
    /// Called first. Give the whole text so far to `onText`, from any thread.
    func listen(_ onText: @escaping @Sendable (String) -> Void) async
}

extension StreamingTranscriber {
    public var worksBetweenCalls: Bool { false }
}

extension SpeechStream {
    public func close() async {}
}

/// A host that generates text.
public protocol Generator: CacheResetting {
    /// Generates at most `task.maxTokens` tokens. What this throws becomes the sample's error record.
    func generate(_ prompt: String, task: BenchmarkTask) async throws -> Generation
}

/// A host that continues a chat. A dataset that holds chats needs one.
public protocol ChatGenerator: CacheResetting {
    /// Generates at most `task.maxTokens` tokens. What this throws becomes the sample's error record.
    func chat(_ messages: [Message], task: BenchmarkTask) async throws -> Generation
}

/// A host with a cache. Every host that generates text is one, and a ``Transcriber`` may be.
public protocol CacheResetting: InferenceHost {
    /// Makes sure that the next call reuses nothing of earlier ones.
    func resetCache() async throws
}

/// What a recognizer heard, untouched.
public struct Transcript: Sendable {
    public var text: String
    public var backendNative: BackendNative?

    public init(text: String, backendNative: BackendNative? = nil) {
        self.text = text
        self.backendNative = backendNative
    }
}

/// What a model generated, without the prompt.
public struct Generation: Sendable {
    public var text: String
    public var backendNative: BackendNative?

    public init(text: String, backendNative: BackendNative? = nil) {
        self.text = text
        self.backendNative = backendNative
    }
}
