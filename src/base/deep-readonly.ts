/** A view through which nothing can be changed, at any depth. */
export type DeepReadonly<Value> =
  Value extends ReadonlyMap<infer Key, infer Inner>
    ? ReadonlyMap<Key, DeepReadonly<Inner>>
    : Value extends ReadonlySet<infer Inner>
      ? ReadonlySet<DeepReadonly<Inner>>
      : { readonly [Field in keyof Value]: DeepReadonly<Value[Field]> };
