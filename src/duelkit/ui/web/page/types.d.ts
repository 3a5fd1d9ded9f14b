// The records that pass between the page's scripts, their workers and Python.

// ---- What `duelkit web` writes into the site (`publishing/site.py` and `publishing/payload.py`) ----

export type DownloadName = "wasm" | "stdlib" | "libraries" | "game" | "font" | "packFont" | "tunes";

/** A large file, which is compressed with zlib. */
export interface Download {
  path: string;
  /** In bytes, before it is inflated. */
  size: number;
}

export interface SiteConfig {
  downloads: Record<DownloadName, Download>;
  pyodideFolder: string;
  /** The folder of these scripts. */
  scriptFolder: string;
  /** What the game's saves are kept under, apart from those of other games on the same site. */
  storageName: string;
  /** What Python is to load; empty for the arcade. */
  pack: string;
  /** Whether the pack's own Python may run. */
  allowCode: boolean;
  /** How far down a sprite's square its feet are. */
  feetShare: number;
  /** The colour by which a dimmed backdrop is multiplied. */
  dimTint: [red: number, green: number, blue: number];
  isPixelArt: boolean;
  /** The `info` of Pyodide's lock file, without which it does not start. */
  pyodideLockInfo: object;
}

/** The sound is a MIDI pitch, or "r" for a rest, or "k", "s" or "h" for a kick drum, a snare drum or a hi-hat. */
export type Note = [sound: number | string, beats: number];

export interface Voice {
  wave: string;
  volume: number;
  /** How fast each note dies away. */
  decay: number;
  notes: Note[];
}

export interface Tune {
  /** In beats a minute. */
  tempo: number;
  /** The level of its loudest sample, from 0 to 1. */
  loudness: number;
  voices: Voice[];
}

export interface TuneLibrary {
  sampleRate: number;
  builtInMusic: Record<string, Tune>;
  musicByGame: Record<string, Record<string, Tune>>;
  effects: Record<string, Tune>;
}

// ---- From the page to Python (`host.py`) ----

/** A notice for the player, which the game shows on a screen of its own. */
export type Alert = [heading: string, text: string];

export interface HostOptions {
  pack: string;
  allowCode: boolean;
  /** The game that the arcade is to open. This and the next two come from the page's address, and may be empty. */
  game: string;
  seed: string;
  language: string;
  alerts: Alert[];
  touch: boolean;
  /** The CSS pixels in one unit of a draw list. */
  scale: number;
}

/** The use of one of a screen's own elements. */
export type Answer =
  /** Moves the cursor to a menu item, and with `pick` chooses it. */
  | { type: "item"; index: number; pick: boolean }
  | { type: "extraButton"; index: number }
  | { type: "continue" }
  | { type: "text"; text: string };

export type CommandName = "up" | "down" | "left" | "right" | "back" | "hint";

export type PlayerEvent =
  /** `code` is the physical key, `name` what it types, and `usName` the letter or digit there on a US keyboard. */
  | { type: "key"; code: string; name: string; usName: string; isDown: boolean }
  | { type: "padButton"; pad: number; name: string; isDown: boolean }
  /** Axis 0 is across and 1 is down. The value runs from -1 to 1. */
  | { type: "padStick"; pad: number; axis: number; value: number }
  /** The player's attention has left the game: held keys are let go, and a game in real time pauses. */
  | { type: "blur" }
  /** A command that needs no key binding, as from a swipe or the toolbar. */
  | { type: "command"; name: CommandName }
  | { type: "device"; touch: boolean; scale: number }
  /** It is ignored if that screen has gone by the time that it arrives. */
  | { type: "answer"; screenNumber: number; answer: Answer };

/** Queues an event for Python's next frame. */
export type SendEvent = (event: PlayerEvent) => void;

/** A handle on a Python object, which must be destroyed to free that. */
export interface PythonProxy<Value> {
  toJs(): Value;
  destroy(): void;
}

export type PictureFile = [content: Uint8Array<ArrayBuffer>, isSvg: boolean, share: number];

/** The `Host` of `host.py`, which explains each method. */
export interface Host {
  run_frame(seconds: number, eventsJson: string): string;
  read_picture(picture: number, attempt: number): PythonProxy<PictureFile> | undefined;
  read_recording(folder: string, name: string): PythonProxy<Uint8Array<ArrayBuffer>> | undefined;
  language(): string;
  save_name(): string;
  import_save(fileName: string, text: string): string;
}

// ---- From Python to the page's main thread (`messages.py`) ----

/** A rectangle in the 1280 by 720 space of a draw list. */
export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface MenuItem {
  label: string;
  description: string;
  isRefused: boolean;
  /** Null if it is on another page of the menu. */
  area: Area | null;
  /** Whether a first tap only moves the cursor to it, so that it can be read about before it is chosen. */
  needsTwoTaps: boolean;
}

/** A game in real time, a page of text that scrolls, a menu or a text field, or a message that waits to be read. */
export type ScreenKind = "live" | "page" | "asking" | "message";

/** All that the page needs of a screen, apart from its picture. */
export interface ScreenState {
  /** The same for as long as the screen lasts. */
  screenNumber: number;
  kind: ScreenKind;
  prompt: string;
  items: MenuItem[];
  cursor: number;
  /** Buttons that are not items of the menu, such as the one that turns its page. */
  extraButtons: { label: string; area: Area }[];
  textInput: { area: Area | null; maxLength: number } | null;
  /** The battle or the map, in sentences for a screen reader. */
  sceneDescription: string[];
  offersHint: boolean;
  /** The open pack's id; null at the arcade's menu. */
  game: string | null;
  /** Of the run or the battle that has just ended, if one has. */
  seed: string | null;
  /** Empty for silence. */
  tune: string;
  volumes: Volumes;
}

/** Gains, from 0 to 1. */
export interface Volumes {
  music: number;
  effects: number;
}

/** What to do in one frame. The optional parts are sent only when they have changed. */
export interface PageUpdate {
  /** The sound effects to start. */
  sounds: string[];
  screen?: ScreenState;
  /** For a screen reader. It is there, if only as an empty list, in the first frame of each screen. */
  announcements?: string[];
  /** The page's own texts in the player's language, by their English. */
  translations?: Record<string, string>;
}

/** Sent in place of a `PageUpdate` when the game cannot go on. */
export interface Failure {
  failure: string;
}

// ---- From Python to the painter (`draw_list.py`). `draw/shapes.py` explains the shapes. ----

export interface Box extends Area {
  kind: "box";
  color: string;
  radius: number;
  /** The border's colour; empty for no border. */
  edge: string;
  edgeWidth: number;
  alpha: number;
}

export interface Oval extends Area {
  kind: "oval";
  color: string;
  alpha: number;
}

export interface Dot {
  kind: "dot";
  x: number;
  y: number;
  radius: number;
  color: string;
  /** 0 for a filled disc. */
  ringWidth: number;
}

export interface Polygon {
  kind: "polygon";
  points: [x: number, y: number][];
  color: string;
}

export interface Label {
  kind: "label";
  text: string;
  x: number;
  /** The middle of the line. */
  y: number;
  size: number;
  color: string;
  bold: boolean;
  /** A colour; empty for no outline. */
  outline: string;
  /** How much of a line that is scrolling in can be seen; null for all of it. */
  visibleWidth: number | null;
}

export interface Sprite {
  kind: "sprite";
  /** The number by which `Host.read_picture` gives this pose's file. */
  picture: number;
  /** The same for all the poses of one character. */
  character: number;
  /** Where its feet are. */
  x: number;
  y: number;
  size: number;
  flip: boolean;
  alpha: number;
  flash: number;
  zoom: number;
}

export interface Backdrop extends Area {
  kind: "backdrop";
  picture: number;
  dim: boolean;
  radius: number;
}

export type Shape = Box | Oval | Dot | Polygon | Label | Sprite | Backdrop;

export interface DrawList {
  /** From back to front. */
  shapes: Shape[];
  /** Sprites that will soon be needed. */
  preloads: { picture: number; size: number }[];
}

// ---- Between the main thread (`renderer.js`) and the painting worker (`paint-worker.js`) ----

export interface PixelSize {
  width: number;
  height: number;
}

export interface SpriteRequest extends PixelSize {
  kind: "sprite";
  picture: number;
}

export interface BackdropRequest extends PixelSize {
  kind: "backdrop";
  picture: number;
  dim: boolean;
  /** Of its corners, in pixels. */
  radius: number;
}

/** A bitmap that the painter needs. */
export type BitmapRequest = SpriteRequest | BackdropRequest;

/** One element of an SVG, as `flat-svg.js` parses it. */
export interface SvgNode {
  tag: string;
  attributes: Record<string, string>;
  children: SvgNode[];
}

/** The contents of the built-in font and of the pack's own, which is empty if it has none. */
export interface FontFiles {
  builtIn: ArrayBuffer;
  pack: ArrayBuffer;
}

export type PainterMessage =
  | { type: "start"; canvas: OffscreenCanvas; fonts: FontFiles; feetShare: number }
  | { type: "frame"; drawListJson: string; size: PixelSize; frameNumber: number }
  /** These two answer the painter's latest request. */
  | { type: "bitmap"; bitmap: ImageBitmap }
  | { type: "flatSvg"; root: SvgNode; side: number };

/** What the worker reports each time that it has painted. */
export interface PainterReport {
  frameNumber: number;
  /** Whether it had every bitmap that the frame shows. */
  isComplete: boolean;
  request: BitmapRequest | null;
}

// ---- From the other workers ----

/** What `fetch-worker.js` reports about one file. */
export type FetchReport =
  { type: "progress"; bytes: number } | { type: "done"; content: ArrayBuffer } | { type: "failed" };

/** What `synth-worker.js` answers to the request with this id. */
export interface SynthReport {
  id: number;
  samples: Float32Array<ArrayBuffer>;
}
