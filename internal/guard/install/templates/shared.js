import { execFile } from "node:child_process";

/**
 * @typedef {{ tool: string, sessionID: string, callID: string, args: unknown, cwd: string }} Call
 * @typedef {{ decision: "none" | "allow" | "ask" | "deny", reason: string, command?: string }} Answer
 */

/** @type {string[]} The program, "hook", the agent and any flags. */
const command = [];

/**
 * @param {object} payload
 * @returns {Promise<string>} what the hook prints
 */
function send(payload) {
  return new Promise((resolve, reject) => {
    const text = JSON.stringify(payload);
    const limits = { timeout: 10000, maxBuffer: 64 << 20 };
    const child = execFile(command[0], command.slice(1), limits, (error, output) => (error ? reject(error) : resolve(output)));
    child.stdin?.on("error", () => {}); // the callback hears of it too
    child.stdin?.end(text);
  });
}

/**
 * Asks about a call. One that gets no answer does not pass.
 * @param {Call} call
 * @param {boolean} canAsk
 * @returns {Promise<Answer>}
 */
export async function judge(call, canAsk) {
  try {
    const answer = JSON.parse(await send({ hook_event_name: command[2], can_ask: canAsk, ...call }));
    if (!["none", "allow", "ask", "deny"].includes(answer.decision)) throw new Error("the answer holds no decision");
    return answer;
  } catch (cause) {
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (cause);
    // A project's plugin does nothing for a colleague who lacks the program.
    if (code === "ENOENT" && command[0] === "bashrisk") return { decision: "none", reason: "" };
    return { decision: canAsk ? "ask" : "deny", reason: `bashrisk: could not analyze this call: ${message}` };
  }
}

/**
 * Tells of a call that is over, so that its save is settled and an approval is remembered. Both can be done without.
 * @param {Call} call
 * @param {boolean} failed
 * @returns {Promise<void>}
 */
export async function report(call, failed) {
  await send({ hook_event_name: `${command[2]}.after`, tool_response: failed ? { error: true } : {}, ...call }).catch(() => {});
}
