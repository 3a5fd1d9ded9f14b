// The size of the logical space in which draw lists and controls are laid out, as in `draw/shapes.py`.

export const WIDTH = 1280;
export const HEIGHT = 720;
