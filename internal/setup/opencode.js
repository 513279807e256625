// Written by td setup. It passes OpenCode's events to `td hook opencode`, in Claude Code's shapes.
import { execFile } from "node:child_process";

const events = [/* events */];
const tools = { edit: "Edit", write: "Write", multiedit: "MultiEdit", patch: "apply_patch", apply_patch: "apply_patch" };

export const Tandem = async ({ directory }) => {
  const briefings = new Map(); // by session
  const replies = new Map(); // by session
  const notes = new Map(); // by tool call

  // A td that is missing, slow or broken answers nothing, and so blocks nothing.
  const hook = (name, session, fields) =>
    new Promise((resolve) => {
      if (!events.includes(name)) return resolve({});
      const env = { ...process.env, OPENCODE: "1", OPENCODE_PID: String(process.pid) };
      const td = execFile("td", ["hook", "opencode"], { cwd: directory, env, timeout: 10000 }, (_, stdout) => {
        try {
          resolve(JSON.parse(stdout).hookSpecificOutput ?? {});
        } catch {
          resolve({});
        }
      });
      td.stdin?.on("error", () => {});
      td.stdin?.end(JSON.stringify({ hook_event_name: name, session_id: session, cwd: directory, ...fields }));
    });

  return {
    // The system prompt is built anew for every request, so the briefing is kept.
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!sessionID) return;
      if (!briefings.has(sessionID)) briefings.set(sessionID, hook("SessionStart", sessionID, { source: "startup" }));
      const { additionalContext } = await briefings.get(sessionID);
      if (additionalContext) output.system.push(additionalContext);
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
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
      if (type === "session.compacted") briefings.set(session, hook("SessionStart", session, { source: "compact" }));
      if (type === "session.idle" && replies.has(session)) {
        const last_assistant_message = replies.get(session);
        replies.delete(session);
        await hook("Stop", session, { last_assistant_message });
      }
      if (type === "server.instance.disposed") {
        await Promise.all([...briefings.keys()].map((id) => hook("SessionEnd", id, { reason: "other" })));
      }
    },
  };
};
