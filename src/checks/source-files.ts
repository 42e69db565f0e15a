const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|pyi?|pyx|go|rs|[ch](pp|xx|c|h)?|mm?|java|kts?|scala|groovy|cs|fs|swift|rb|php|p[lm]|lua|exs?|erl|hs|mli?|clj[sc]?|dart|zig|nim|jl|r|sh|bash|sql|proto|graphql|s[ac]ss|less|css)$/i;

/** Whether a file's name says that it is written in a programming language. */
export function isSourceFile(path: string): boolean {
  return SOURCE.test(path);
}
