/** The default export of `keelson.config.ts`. Paths are relative to that file. */
export interface Config {
  readonly version: 1;
  /** Globs of app folders or modules. Default: `apps/*`. */
  readonly apps?: string | readonly string[];
  /** Where `synth` writes. Default: `snapshots`. */
  readonly out?: string;
}

/** Gives a configuration its type. */
export function defineConfig(config: Config): Config {
  return config;
}
