export type { Input, InputDocument, InputFile } from './input';
export { readInput, type ReadInputOptions, readTexts } from './read';
