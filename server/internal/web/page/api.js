// A client of the Minesweeper service, over the Connect protocol with JSON. It loads no other
// file, so it can be copied alone into any page.

/** @import {Game, Move, Replies, WatchResponse} from "./contract.js" */

/** How long a first try may take to be answered. Each later try of a call gets as much more. */
const ANSWER_MS = 10_000;
/** How long a stream may be silent. A live one has a heartbeat every 15 seconds. */
const SILENCE_MS = 25_000;
const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 3_000;
const MOST_MOVES = 10_000;

/** The codes that waiting can mend, when they come without one of the service's reasons. */
const TEMPORARY_CODES = ["unavailable", "internal", "unknown", "canceled", "deadline_exceeded"];
/** The same for a proxy's answers, which have no code. */
const TEMPORARY_STATUSES = [408, 429, 500, 502, 503, 504];
/** The reasons for which one move can have its whole request refused. */
const MOVE_REASONS = ["INVALID_FIELD", "LIMIT_REACHED", "TOO_HARD"];

/** An answer that refuses a call. */
export class CallError extends Error {
  /**
   * @param {{code?: string, message?: string}} body
   * @param {string | null | undefined} reason
   * @param {number} status
   */
  constructor({ code, message }, reason, status) {
    super(message ?? `the server answered with status ${status}`);
    /** The service's reason, such as "GAME_NOT_FOUND". It is empty if a proxy refused. */
    this.reason = reason ?? "";
    const mendable = code ? TEMPORARY_CODES.includes(code) : TEMPORARY_STATUSES.includes(status);
    this.temporary = reason ? reason === "TRY_AGAIN" : mendable;
  }
}

/** Makes calls, and retries each until it is answered, refused for good, or aborted. */
export class Client {
  #service;
  #onAway;
  /** @type {Set<symbol>} The calls whose last try failed. */
  #failing = new Set();
  #clockOffset = 0;

  /**
   * @param {string} address The server's, with any path prefix and a last slash.
   * @param {(away: boolean) => void} [onAway] Told whether any call is waiting to be retried.
   */
  constructor(address, onAway = () => {}) {
    this.#service = new URL("minesweeper.v1.MinesweeperService/", address);
    this.#onAway = onAway;
  }

  /** Returns Date.now() as the server's clock has it, by which games are timed. */
  now() {
    return Date.now() + this.#clockOffset;
  }

  /**
   * Makes a unary call. It may be sent more than once, so give NewGame an ownerSecret, and
   * send moves through a MoveQueue.
   * @template {keyof Replies} Method
   * @param {Method} method
   * @param {object} request
   * @param {AbortSignal} [signal]
   * @returns {Promise<Replies[Method]>}
   */
  async call(method, request, signal) {
    const call = Symbol(method);
    const body = JSON.stringify(request);
    try {
      for (let failures = 0; ; failures++) {
        const watchdog = new Watchdog(ANSWER_MS * (failures + 1), signal);
        try {
          const response = await this.#post(method, "application/json", body, watchdog.signal);
          return await response.json();
        } catch (error) {
          await this.#waitToRetry(call, error, failures, signal);
        } finally {
          watchdog.stop();
        }
      }
    } finally {
      this.#setFailing(call, false);
    }
  }

  /**
   * Follows a game to its end, with no update missing or repeated. Each connection begins with a
   * snapshot, at the version last yielded unless the server no longer has that version. After
   * a restore from a backup, that version may hold other moves, so go on from each snapshot.
   *
   * A hidden tab lets go of its stream, since a browser has only six HTTP/1.1 connections to a
   * server for all its tabs. It catches up when it is shown.
   * @param {string} gameId
   * @param {object} [options]
   * @param {number} [options.fromVersion] Where to begin, if not at the latest version.
   * @param {() => number} [options.resumeFrom] Gives each connection's version, for a caller that also applies replies.
   * @param {AbortSignal} [options.signal]
   * @returns {AsyncGenerator<WatchResponse, void>}
   */
  async *watch(gameId, { fromVersion, resumeFrom, signal } = {}) {
    const call = Symbol("Watch");
    let failures = 0;
    let versionLost = false;
    try {
      for (;;) {
        await untilVisible(signal);
        fromVersion = versionLost ? undefined : (resumeFrom?.() ?? fromVersion);
        try {
          for await (const event of this.#stream("Watch", { gameId, fromVersion }, signal)) {
            failures = 0;
            versionLost = false;
            this.#setFailing(call, false);
            const progress = (event.snapshot ?? event.update)?.progress;
            if (progress) {
              fromVersion = progress.version;
              yield event;
            }
          }
          return;
        } catch (error) {
          if (error instanceof CallError && error.reason === "FUTURE_VERSION") {
            versionLost = true;
          } else if (!document.hidden) {
            await this.#waitToRetry(call, error, failures++, signal);
          }
        }
      }
    } finally {
      this.#setFailing(call, false);
    }
  }

  /**
   * Returns a game as it was at a version.
   * @param {string} gameId
   * @param {number} version
   * @param {AbortSignal} [signal]
   * @returns {Promise<Game>}
   */
  async gameAt(gameId, version, signal) {
    for await (const { snapshot } of this.watch(gameId, { fromVersion: version, signal })) {
      if (snapshot?.progress.version === version) return snapshot;
      break;
    }
    throw new Error(`the game has no version ${version}`);
  }

  /**
   * Makes one try of a streaming call. It fails when the server falls silent or the tab is hidden.
   * @param {string} method
   * @param {object} request
   * @param {AbortSignal} [signal]
   * @returns {AsyncGenerator<WatchResponse, void>}
   */
  async *#stream(method, request, signal) {
    const watchdog = new Watchdog(ANSWER_MS, signal);
    document.addEventListener("visibilitychange", () => watchdog.stop(), { signal: watchdog.signal });
    try {
      const response = await this.#post(method, "application/connect+json", frame(request), watchdog.signal);
      for await (const { last, text } of frames(response, () => watchdog.reset(SILENCE_MS))) {
        const message = JSON.parse(text);
        if (message.error) {
          throw new CallError(message.error, message.metadata?.["Minesweeper-Reason"]?.[0], response.status);
        }
        if (last) return;
        yield message;
      }
    } finally {
      watchdog.stop();
    }
  }

  /**
   * @param {string} method
   * @param {string} type
   * @param {BodyInit} body
   * @param {AbortSignal} signal
   */
  async #post(method, type, body, signal) {
    const sent = Date.now();
    const headers = { "content-type": type };
    const response = await fetch(new URL(method, this.#service), { method: "POST", headers, body, signal });
    if (!response.ok) {
      const error = await response.json().catch(() => ({})); // a proxy answers in HTML
      throw new CallError(error, response.headers.get("trailer-minesweeper-reason"), response.status);
    }
    // The server's clock read this second at some moment of the call. Correct by as little as fits that.
    const second = Date.parse(response.headers.get("date") ?? "");
    if (second) {
      this.#clockOffset = Math.min(Math.max(this.#clockOffset, second - Date.now()), second + 1000 - sent);
    }
    return response;
  }

  /**
   * Throws an error that waiting cannot mend, and otherwise waits: longer after each failure.
   * @param {symbol} call
   * @param {unknown} error
   * @param {number} failures
   * @param {AbortSignal} [signal]
   */
  async #waitToRetry(call, error, failures, signal) {
    signal?.throwIfAborted();
    if (error instanceof CallError && !error.temporary) throw error;
    this.#setFailing(call, true);
    const longest = Math.min(FIRST_WAIT_MS * 2 ** failures, LONGEST_WAIT_MS);
    await new Promise((wake) => setTimeout(wake, longest * (0.5 + Math.random() / 2)));
  }

  /**
   * @param {symbol} call
   * @param {boolean} failing
   */
  #setFailing(call, failing) {
    if (failing) {
      this.#failing.add(call);
      this.#onAway(true);
    } else if (this.#failing.delete(call)) {
      this.#onAway(this.#failing.size > 0);
    }
  }
}

/** @typedef {{move: Move, resolve: (reply: Replies["Play"]) => void, reject: (error: unknown) => void}} QueuedMove */

/**
 * Sends one game's moves in the order in which they were made, through any outage. One request
 * is under way at a time, under one request_id however often it is tried. The moves that are
 * made meanwhile go together in the next, and each fares as if it had gone alone.
 */
export class MoveQueue {
  /** The name that watchers see: at most 64 bytes. */
  player = "";
  #client;
  #gameId;
  /** Settles when every move so far has been played or refused. */
  #latest = Promise.resolve();
  /** @type {QueuedMove[]} The moves that wait for those under way. */
  #waiting = [];

  /**
   * @param {Client} client
   * @param {string} gameId
   */
  constructor(client, gameId) {
    this.#client = client;
    this.#gameId = gameId;
  }

  /**
   * Queues a move, and returns the reply of the request that carried it.
   * @param {Move} move
   * @returns {Promise<Replies["Play"]>}
   */
  play(move) {
    if (this.#waiting.length === 0) this.#latest = this.#latest.then(() => this.#send(this.#waiting.splice(0)));
    return new Promise((resolve, reject) => this.#waiting.push({ move, resolve, reject }));
  }

  /** Waits until every move made so far has been played or refused. */
  async settled() {
    await this.#latest;
  }

  /** @param {QueuedMove[]} queued */
  async #send(queued) {
    let most = MOST_MOVES;
    while (queued.length > 0) {
      const moves = queued.slice(0, most).map(({ move }) => move);
      const request = { gameId: this.#gameId, moves, player: this.player, requestId: randomId() };
      try {
        const reply = await this.#client.call("Play", request);
        // A fair game can skip the last moves of a request and still go on. They stay queued.
        const skipped =
          reply.update.progress.state === "STATE_PLAYING" ? reply.outcomes.indexOf("OUTCOME_SKIPPED") : -1;
        for (const { resolve } of queued.splice(0, skipped > 0 ? skipped : moves.length)) resolve(reply);
      } catch (error) {
        if (moves.length > 1 && error instanceof CallError && MOVE_REASONS.includes(error.reason)) {
          most = 1; // none was played, and only the one at fault should be lost
        } else {
          for (const { reject } of queued.splice(0, moves.length)) reject(error);
        }
      }
    }
  }
}

/** Returns 128 random bits as text. Unlike crypto.randomUUID, it also works on plain HTTP. */
export function randomId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Aborts its signal when its time runs out, when it is stopped, or when the caller's signal aborts. */
class Watchdog {
  #controller = new AbortController();
  #timer = 0;

  /**
   * @param {number} ms
   * @param {AbortSignal} [signal]
   */
  constructor(ms, signal) {
    this.signal = signal ? AbortSignal.any([signal, this.#controller.signal]) : this.#controller.signal;
    this.reset(ms);
  }

  /** @param {number} ms */
  reset(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.stop(), ms);
  }

  stop() {
    clearTimeout(this.#timer);
    this.#controller.abort();
  }
}

/** @param {AbortSignal} [signal] */
async function untilVisible(signal) {
  while (document.hidden) {
    await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
  }
  signal?.throwIfAborted();
}

// In a stream, each message follows a byte of flags and four bytes of length.
const PREFIX_BYTES = 5;
const LAST_FLAG = 2;

/** @param {object} message */
function frame(message) {
  const json = new TextEncoder().encode(JSON.stringify(message));
  const prefix = new DataView(new ArrayBuffer(PREFIX_BYTES));
  prefix.setUint32(1, json.length);
  return new Blob([prefix, json]);
}

/**
 * Yields the messages of a stream. Its caller stops at the last one, so running out of bytes is an error.
 * @param {Response} response
 * @param {() => void} onBytes Called whenever some arrive, which may be long before a whole message has.
 */
async function* frames(response, onBytes) {
  const reader = response.body?.getReader();
  let unread = new Uint8Array();

  /** @param {number} count */
  async function take(count) {
    const bytes = new Uint8Array(count);
    for (let filled = 0; filled < count; ) {
      if (unread.length === 0) {
        const chunk = await reader?.read();
        if (!chunk?.value) throw new Error("the stream was cut off");
        unread = chunk.value;
        onBytes();
      }
      const part = unread.subarray(0, count - filled);
      bytes.set(part, filled);
      filled += part.length;
      unread = unread.subarray(part.length);
    }
    return new DataView(bytes.buffer);
  }

  for (;;) {
    const prefix = await take(PREFIX_BYTES);
    const body = await take(prefix.getUint32(1));
    yield { last: (prefix.getUint8(0) & LAST_FLAG) !== 0, text: new TextDecoder().decode(body) };
  }
}
