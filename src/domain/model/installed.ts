/** A model as its backend lists it. What a backend does not report is absent. */
export interface InstalledModel {
  readonly name: string;
  /** Changes when the weights behind a name do. */
  readonly digest: string;
  readonly bytes?: number | undefined;
  readonly parametersB?: number | undefined;
  /** The backend would forward calls for it to another host. */
  readonly remote: boolean;
}

const canonical = (name: string) => (/:[^/]*$/.test(name) ? name : `${name}:latest`).toLowerCase();

/** Ollama ignores case, and reads a name with no tag as `:latest`. */
export const sameModel = (a: string, b: string) => canonical(a) === canonical(b);

export const findInstalled = (installed: ReadonlyArray<InstalledModel>, name: string) =>
  installed.find((model) => sameModel(model.name, name));

export const isCloudTag = (name: string) => /:(?:[^:]*-)?cloud$/i.test(name);

export const pullCommand = (name: string) => `ollama pull ${name}`;

export const isGptOss = (name: string) => /gpt-oss/i.test(name);

/** The same question should get the same answer. But gpt-oss loops at temperature 0, so it gets what its makers advise. */
export const samplingOf = (name: string) => (isGptOss(name) ? { temperature: 1, top_p: 1 } : { temperature: 0 });
