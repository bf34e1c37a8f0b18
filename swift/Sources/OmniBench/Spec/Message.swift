/// One turn of a chat.
public struct Message: Equatable, Sendable {
    public enum Role: String, CaseIterable, Sendable {
        case system, user, assistant
    }

    public let role: Role
    public let content: String

    public init(role: Role, content: String) {
        self.role = role
        self.content = content
    }
}

extension Message: SpecObject {
    init(fields: inout Fields) throws {
        role = try fields.take("role").choice()
        content = try fields.take("content").text(upTo: Limits.textCharacters)
    }

    var json: JSONValue { ["content": .string(content), "role": .string(role.rawValue)] }
}

extension Field {
    func messages() throws -> [Message] {
        let items = try array()
        guard (1...Limits.messages).contains(items.count) else {
            throw expected("`array` of length 1 to \(Limits.messages)")
        }
        return try items.map { try Field($0, at: "messages").decode() }
    }
}
