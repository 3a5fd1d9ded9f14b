// What `duelkit web` writes into the page, and what `view.py` sends for each frame.

export interface Site {
  /** The folder of these scripts. */
  page: string;
  runtime: string;
  /** Each large file's address and size. */
  files: Record<"wasm" | "stdlib" | "libraries" | "game" | "font" | "ownFont" | "tunes", [string, number]>;
  /** What its saves are kept under. */
  name: string;
  pack: string;
  allowCode: boolean;
  lockInfo: object;
  feet: number;
  dim: number[];
  crisp: boolean;
}

export type Rect = [x: number, y: number, width: number, height: number];
export type Shape = [kind: "box" | "oval" | "dot" | "polygon" | "label" | "sprite" | "backdrop", values: any];
export type PlayerEvent = (string | number | boolean)[];
export type Send = (event: PlayerEvent) => void;

export interface Controls {
  screen: number;
  kind: "live" | "page" | "asking" | "message";
  prompt: string;
  items: { label: string; about: string; refused: boolean; place: Rect | null; needsALook: boolean }[];
  cursor: number;
  others: { label: string; place: Rect }[];
  field: { place: Rect; longest: number } | null;
  board: string[];
  offersHint: boolean;
  game: string | null;
  seed: string | null;
  tune: string;
  gains: [music: number, effects: number];
}

export interface DrawList {
  shapes: Shape[];
  upcoming: [picture: number, size: number][];
}

/** A picture to make. Only a backdrop has the last two. */
export interface Job {
  picture: number;
  width: number;
  height: number;
  dim?: boolean;
  radius?: number;
}

export interface Frame {
  failure?: string;
  sounds: string[];
  controls?: Controls;
  lines?: string[];
  words?: Record<string, string>;
}

export interface Tune {
  tempo: number;
  loudness: number;
  voices: { wave: string; volume: number; decay: number; notes: [sound: number | string, beats: number][] }[];
}

export interface Tunes {
  rate: number;
  sounds: Record<string, Tune>;
  /** By game, and under "" those that every game has. */
  music: Record<string, Record<string, Tune>>;
}

/** `host.py`. */
export interface Host {
  frame(seconds: number, events: string): string;
  picture(number: number, attempt: number): { toJs(): [Uint8Array<ArrayBuffer>, boolean, number]; destroy(): void };
  recording(folder: string, name: string): { toJs(): Uint8Array<ArrayBuffer>; destroy(): void } | undefined;
  language(): string;
  save_name(): string;
  take_save(name: string, text: string): string;
}
