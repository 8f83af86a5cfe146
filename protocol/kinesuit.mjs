// Decodes what a Kinesuit board sends, in a browser or in Node. README.md is the specification.

import { MAX_FRAME_SIZE, MAX_SENSORS, MESSAGES, VERSION } from "./kinesuit_messages.mjs";

export * from "./kinesuit_messages.mjs";

const HEADER_SIZE = 7;
const CHECKSUM_SIZE = 4;
const QUATERNION_SIZE = 5;
const SCALARS = { u8: ["getUint8", 1], u16: ["getUint16", 2], u32: ["getUint32", 4], f32: ["getFloat32", 4] };

export class Decoder {
  badFrames = 0;
  lostFrames = 0;
  #piece = [];
  #nextSequence = null;

  /** The sound frames that these bytes complete, each as {sequence, time_us, messages}. */
  feed(bytes) {
    const frames = [];
    for (const byte of bytes) {
      if (byte) {
        if (this.#piece.length < MAX_FRAME_SIZE + 2) this.#piece.push(byte);
      } else if (this.#piece.length) {
        const frame = open(this.#piece.splice(0));
        this.#count(frame);
        if (frame) frames.push(frame);
      }
    }
    return frames;
  }

  #count(frame) {
    if (!frame) {
      this.badFrames++;
      return;
    }
    const gap = (frame.sequence - this.#nextSequence) & 0xffff;
    if (this.#nextSequence !== null && frame.sequence && gap < 0x8000) this.lostFrames += gap;
    this.#nextSequence = frame.sequence + 1;
  }
}

/** The numbers of the sensors in an Orientations message, in the order of its `quaternions`. */
export function sensorsIn(message) {
  return [...Array(MAX_SENSORS).keys()].filter((sensor) => (message.sensors >> sensor) & 1);
}

function open(piece) {
  const body = unstuff(piece);
  const end = body.length - CHECKSUM_SIZE;
  if (end < HEADER_SIZE || body.length > MAX_FRAME_SIZE || body[0] !== VERSION) return null;
  const view = new DataView(body.buffer);
  if (crc32(body.subarray(0, end)) !== view.getUint32(end, true)) return null;
  const messages = [];
  for (let at = HEADER_SIZE, after; at + 2 <= end && (after = at + 2 + body[at + 1]) <= end; at = after) {
    if (body[at] in MESSAGES) messages.push(unpack(MESSAGES[body[at]], body.subarray(at + 2, after)));
  }
  return { sequence: view.getUint16(1, true), time_us: view.getUint32(3, true), messages };
}

/** Undoes COBS. What is not COBS gives no bytes. */
function unstuff(piece) {
  const bytes = Uint8Array.from(piece);
  let at = 0;
  for (; at < piece.length; at += piece[at]) bytes[at] = 0;
  return bytes.slice(1, at === piece.length ? at : 0);
}

function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

function unpack({ type, size, fields, tail }, payload) {
  const padded = new Uint8Array(size);
  padded.set(payload.subarray(0, size));
  const view = new DataView(padded.buffer);
  const message = { type };
  let at = 0;
  for (const [name, scalar, count] of fields) {
    const [read, width] = SCALARS[scalar];
    const values = Array.from({ length: count }, (_, n) => view[read](at + n * width, true));
    message[name] = count > 1 ? values : values[0];
    at += count * width;
  }
  if (type === "Orientations") {
    message.quaternions = sensorsIn(message).map((_, n) => quaternion(payload, size + n * QUATERNION_SIZE));
  } else if (tail) {
    message.tail = payload.slice(size);
  }
  return message;
}

/** [w, x, y, z], or null for one that is cut short or too long. */
function quaternion(bytes, at) {
  if (at + QUATERNION_SIZE > bytes.length) return null;
  const [a, b, c, d, e] = bytes.subarray(at);
  const codes = [a | ((b & 15) << 8), (b >> 4) | (c << 4), d | ((e & 15) << 8)];
  const parts = codes.map((code) => (code - 2047) / (2047 * Math.SQRT2));
  const rest = parts.reduce((left, part) => left - part * part, 1);
  if (rest < 0) return null;
  parts.splice((e >> 4) & 3, 0, Math.sqrt(rest));
  return parts;
}
