export type { ApiResponse, RequestOptions } from './control-plane/client';
export type { ApplyOptions, ControlPlane, KubectlResult } from './control-plane/control-plane';
export { type ControlPlaneOptions, startControlPlane } from './control-plane/start';
