import { windowSelector } from "../../domain/text/windows.ts";
import type { Reader } from "../pipeline/job.ts";
import { foldLines } from "./sources.ts";

export const reader: Reader = {
  select: (source, query) => foldLines(source, windowSelector(source.path, query)),
};
