import { extensionOf, formatOf } from "../text/formats.ts";

const SECRET_NAME =
  /^(?:\.env(?:[.-].*)?|.+\.env|\.envrc|\.dev\.vars|id_(?:rsa|dsa|ecdsa|ed25519)(?:_[\w-]+)?|.+\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate(?:\.backup)?)|[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.htpasswd|\.git-credentials|\.vault-token|\.?credentials(?:\.(?:json|toml|ya?ml))?|secrets?\.(?:json|toml|ya?ml)|client_secret.*\.json|service[-_]account.*\.json)$/;
const TEMPLATE = /\.(?:example|sample|template|dist)$/;
const SECRET_PLACE =
  /(?:^|\/)(?:\.(?:ssh|gnupg|aws|azure|kube|password-store)\/|\.docker\/config\.json$|\.codex\/auth\.json$|\.git\/config$|\.config\/(?:gcloud\/|gh\/hosts\.yml$))/;

/** Whether a file holds credentials by its nature. Its content is never returned, masked or not. */
export const isSecretFile = (path: string) => {
  // Windows ignores trailing dots and spaces in a name, and reads `name::$DATA` as the file itself.
  const plain = path
    .toLowerCase()
    .replaceAll("\\", "/")
    .replace(/(?:::\$data|[. ]{1,64})$/, "");
  const name = plain.slice(plain.lastIndexOf("/") + 1).replace(/\.gz$/, "");
  return (SECRET_NAME.test(name) && !TEMPLATE.test(name)) || SECRET_PLACE.test(plain);
};

/**
 * What a text is, which decides what counts as a secret in it. In `settings`, any value under a secret's name does. In
 * `code`, only a literal does. In `text`, such as a log or prose, each line is judged by how it is written.
 */
export type Kind = "settings" | "code" | "text";

const SETTINGS =
  /^(?:ya?ml|toml|ini|cfg|conf|cnf|config|properties|json[c5]?|xml|plist|env|service|ovpn|xcconfig|pubxml|sh|bash|zsh|fish|bat|cmd|mk)$/;
const SETTINGS_NAME =
  /(?:^|[\\/])(?:\.env\b.*|\.\w+rc|\.\w*profile|(?:docker|container|make|proc|caddy)file(?:\.\w+)?|\w*config|crontab)$/i;
/** Languages that no reader outlines, and in which a bare word is a variable too. */
const OTHER_CODE = /^(?:tf|hcl|gradle|groovy|nix|vb|fs|clj|elm|jl|nim|proto|graphql|prisma|erb|astro|bicep|jsonnet)$/;
/** A translation has labels under names such as `password`. */
const TRANSLATION = /(?:^|[\\/])(?:locales?|i18n|l10n|lang|translations?)[\\/]/i;

/** What a file is by its name, or nothing if only its content can tell. */
export const kindOf = (path: string): Kind | undefined => {
  const extension = extensionOf(path.replace(/\.(?:example|sample|template|dist|tmpl|tpl|j2|bak|orig|in)$/i, ""));
  if (SETTINGS.test(extension)) return TRANSLATION.test(path) ? "code" : "settings";
  if (formatOf(`file.${extension}`) === "code" || OTHER_CODE.test(extension)) return "code";
  return SETTINGS_NAME.test(path) ? "settings" : undefined;
};

/** JSON and XML are as often data as settings, and data is full of random ids. */
export const mayBeData = (path: string) => /^(?:json[c5]?|xml|plist)$/.test(extensionOf(path));

const FILE_IN_DIFF = /^(?:diff --git .* "?b\/|\+\+\+ "?(?:b\/)?(?!\/dev\/null))([^\t\r\n"]+)/gm;

/** The stretches of a text that are from one file each. Only a diff has more than one. */
export const sectionsOf = (text: string, path: string | undefined) => {
  const headers = text.includes("+++ ") ? [...text.matchAll(FILE_IN_DIFF)] : [];
  const starts = [{ from: 0, path }, ...headers.map(({ index, 1: file }) => ({ from: index, path: file }))];
  return starts.map((start, at) => ({ ...start, text: text.slice(start.from, starts[at + 1]?.from) }));
};

const SETTING_LINE = /^[-+ \t]*(?:\[[\w ."-]+\]|(?:export )?[\w.-]+(?:=|:| +=)(?: ?[^\s(;,]*))[ \t]*\r?$/gm;
/** A statement `a = b` looks like a setting too, so at least one line must be of a form that only settings have. */
const ONLY_IN_SETTINGS = /^[-+ \t]*(?:\[[\w ."-]+\]\s*$|[\w.-]+: (?!str|int|bool|number)[^\s=]+\s*$|[\w.-]+=\S)/m;

/** What a text with no telling name is: settings if nearly all of its lines are, and otherwise text. */
export const kindOfContent = (text: string): Kind => {
  const head = text.slice(0, 4000);
  const lines = head.match(/^[-+ \t]*[^-+\s#;]/gm)?.length ?? 0;
  const isSettings = lines > 2 && (head.match(SETTING_LINE)?.length ?? 0) >= lines * 0.8 && ONLY_IN_SETTINGS.test(head);
  return isSettings ? "settings" : "text";
};
