import { unpinnedImage } from './unpinned-image';

export default [unpinnedImage];
