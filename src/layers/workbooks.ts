import { Layer } from "effect";
import { Workbooks } from "../services/workbooks.ts";

export const workbooksLayer = Layer.succeed(Workbooks, {});
