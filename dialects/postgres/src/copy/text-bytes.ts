// The bytes that have a meaning in the rows of a text `COPY`.

export const TAB = 9;
export const NEWLINE = 10;
export const BACKSLASH = 92;
/** After a backslash, it stands for NULL. */
export const LETTER_N = 78;
