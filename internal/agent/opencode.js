// Passes OpenCode's events to `td hook opencode`, in Claude Code's shapes.
import { execFile } from "node:child_process";

const events = [];
const tools = { edit: "Edit", write: "Write", multiedit: "MultiEdit", patch: "apply_patch", apply_patch: "apply_patch" };

export const Tandem = async ({ client, directory }) => {
  const conversations = new Map(); // by session
  const briefings = new Map(); // by conversation
  const replies = new Map(); // by session
  const notes = new Map(); // by tool call

  // A sub-agent has a session of its own, but to Tandem it is the conversation that started it.
  const lookUp = async (id) => {
    try {
      const { data } = await client.session.get({ path: { id } });
      return data.parentID ? conversationOf(data.parentID) : data;
    } catch {
      conversations.delete(id); // Ask again next time.
      return { id };
    }
  };
  const conversationOf = (id) => {
    if (!conversations.has(id)) conversations.set(id, lookUp(id));
    return conversations.get(id);
  };
  const isSubAgent = async (id) => (await conversationOf(id)).id !== id;

  // The title is the only sign of a fork that OpenCode leaves.
  const sourceOf = ({ title, time }) => {
    if (/\(fork #\d+\)$/.test(title)) return "fork";
    return time?.created < performance.timeOrigin ? "resume" : "startup";
  };

  // A td that is missing, slow or broken answers nothing, and so blocks nothing.
  const hook = async (name, session, fields) => {
    if (!events.includes(name)) return {};
    const { id } = await conversationOf(session);
    const env = { ...process.env, OPENCODE: "1", OPENCODE_PID: String(process.pid), OPENCODE_SESSION_ID: id };
    return new Promise((resolve) => {
      const td = execFile("td", ["hook", "opencode"], { cwd: directory, env, timeout: 10000 }, (_, stdout) => {
        try {
          resolve(JSON.parse(stdout).hookSpecificOutput ?? {});
        } catch {
          resolve({});
        }
      });
      td.stdin?.on("error", () => {});
      td.stdin?.end(JSON.stringify({ hook_event_name: name, session_id: id, cwd: directory, ...fields }));
    });
  };

  const endConversations = async () => {
    const started = [...briefings.keys()];
    briefings.clear();
    await Promise.all(started.map((id) => hook("SessionEnd", id, { reason: "other" })));
  };

  return {
    // The system prompt is built anew for every request, so the briefing is kept.
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!sessionID) return;
      const conversation = await conversationOf(sessionID);
      const { id } = conversation;
      if (!briefings.has(id)) briefings.set(id, hook("SessionStart", id, { source: sourceOf(conversation) }));
      const { additionalContext } = await briefings.get(id);
      if (additionalContext) output.system.push(additionalContext);
    },

    "shell.env": async ({ sessionID }, output) => {
      if (sessionID) output.env.OPENCODE_SESSION_ID = (await conversationOf(sessionID)).id;
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      // One MCP server serves every conversation, so each call says whose it is.
      if (tool.startsWith("tandem_") && args) args._conversation = (await conversationOf(sessionID)).id;
      if (!tools[tool]) return;
      const tool_input = { file_path: args.filePath, command: args.patchText };
      const answer = await hook("PreToolUse", sessionID, { tool_name: tools[tool], tool_input, tool_use_id: callID });
      if (answer.permissionDecision === "deny") throw new Error(answer.permissionDecisionReason);
      if (answer.additionalContext) notes.set(callID, answer.additionalContext);
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, output) => {
      if (notes.has(callID)) output.output += "\n\n" + notes.get(callID);
      notes.delete(callID);
      if (tool !== "bash") return;
      const tool_input = { command: args?.command };
      await hook("PostToolUse", sessionID, { tool_name: "Bash", tool_input, tool_response: { stdout: output.output } });
    },

    "chat.message": async ({ sessionID }, { parts }) => {
      if (await isSubAgent(sessionID)) return; // Its prompt is not the user's.
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      await hook("UserPromptSubmit", sessionID, { prompt: typed.map((part) => part.text).join("\n") });
    },

    "experimental.text.complete": async ({ sessionID }, { text }) => {
      replies.set(sessionID, text);
    },

    "experimental.session.compacting": async ({ sessionID }) => {
      await hook("PreCompact", sessionID, { trigger: "auto" });
    },

    event: async ({ event: { type, properties } }) => {
      const session = properties?.sessionID;
      if (type === "session.compacted" && briefings.has(session)) {
        briefings.set(session, hook("SessionStart", session, { source: "compact" }));
      }
      if (type === "session.idle" && replies.has(session)) {
        const last_assistant_message = replies.get(session);
        replies.delete(session);
        await hook("Stop", session, { last_assistant_message });
      }
      // Versions of OpenCode that do not call dispose send this event.
      if (type === "server.instance.disposed") await endConversations();
    },

    dispose: endConversations,
  };
};
