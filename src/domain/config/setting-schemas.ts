import { Effect, Schema } from "effect";

/** A key with a default. The manual's reference is generated from both annotations. */
export const setting = <S extends Schema.Top>(schema: S, fallback: S["Encoded"], description: string) =>
  Schema.withDecodingDefaultKey<S["Rebuild"]>(Effect.succeed(fallback))(
    schema.annotate({ description, default: fallback }),
  );

export const optionalSetting = <S extends Schema.Top>(schema: S, description: string) =>
  Schema.optionalKey(schema.annotate({ description }));

/** A table that may be left out, since each of its keys may. */
export const table = <Fields extends Schema.Struct.Fields>(fields: Fields) => {
  const struct = Schema.Struct(fields);
  return struct.pipe(Schema.withDecodingDefaultKey(Effect.succeed({} as typeof struct.Encoded)));
};

export const between = (minimum: number, maximum: number) => Schema.Int.check(Schema.isBetween({ minimum, maximum }));
export const Count = Schema.Int.check(Schema.isGreaterThanOrEqualTo(0));
export const PositiveInt = Schema.Int.check(Schema.isGreaterThan(0));
export const Positive = Schema.Finite.check(Schema.isGreaterThan(0));
export const NonNegative = Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0));
export const Share = Schema.Finite.check(Schema.isBetween({ minimum: 0, maximum: 1 }));
export const Strings = Schema.Array(Schema.String);
