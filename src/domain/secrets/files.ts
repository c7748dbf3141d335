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
