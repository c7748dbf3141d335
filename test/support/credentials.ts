// Made-up credentials in the formats of real programs. They are generated, so that no scanner takes this file for a leak.
import { hash } from "node:crypto";

const [UPPER, LOWER, DIGITS] = ["ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz", "0123456789"];
const LETTERS = UPPER + LOWER;
const WORDS = "amber horse staple winter maple rocket garden velvet copper falcon harbor pickle".split(" ");

/** Makers of secrets, which give the same ones for the same seed. */
export function secretMakers(seed: string) {
  let count = 0;
  const below = (limit: number) => hash("sha256", `${seed} ${count++}`, "buffer").readUInt32BE() % limit;
  const of = (alphabet: string, length: number) =>
    Array.from({ length }, () => alphabet[below(alphabet.length)]).join("");
  const text = (length: number) => of(LETTERS + DIGITS, length);
  const hex = (length: number) => of("0123456789abcdef", length);
  const base64 = (bytes: number) => Buffer.from(hex(bytes * 2), "hex").toString("base64");
  const word = () => WORDS[below(WORDS.length)]!;
  const passwords = [
    () => text(16),
    () => text(10 + below(22)),
    () => of(LETTERS, 14),
    () => of(LOWER + DIGITS, 12),
    () => `${text(5)}${of("!%*^+_-", 1)}${text(4)}${of("!%*^+_-", 1)}${text(4)}`,
    () => `${word()}-${word()}-${word()}`,
    () => `${of(UPPER, 1)}${word()}${of(DIGITS, 4)}!`,
  ];
  const keys = [() => text(32), () => hex(32), () => hex(64), () => base64(32), () => text(40)];
  const tokens = [
    () => `ghp_${text(36)}`,
    () => `glpat-${text(20)}`,
    () => `whsec_${text(32)}`,
    () => `sk_live_${text(24)}`,
    () => `pypi-AgEI${text(90)}`,
    () => `npm_${text(36)}`,
    () => `hf_${of(LETTERS, 34)}`,
    () => `xoxb-${of(DIGITS, 12)}-${of(DIGITS, 12)}-${text(24)}`,
  ];
  const anyOf = (makers: Array<() => string>) => () => makers[below(makers.length)]!();
  return { password: anyOf(passwords), key: anyOf(keys), token: anyOf(tokens), blob: () => base64(90), text };
}

/** A file's name and its text, in which `‹password›`, `‹key›`, `‹token›` or `‹blob›` stands for the secret. */
export type Format = readonly [path: string, template: string];

export const FORMATS: ReadonlyArray<Format> = [
  ["compose.yml", "services:\n  db:\n    environment:\n      DB_PASSWORD: ‹password›\n"],
  ["compose.yml", "    environment:\n      - MYSQL_ROOT_PASSWORD=‹password›\n      - TZ=UTC\n"],
  ["compose.yml", "  cache:\n    command: redis-server --requirepass ‹password› --save 60\n"],
  ["compose.yml", '    command: ["redis-server", "--requirepass", "‹password›"]\n'],
  ["k8s/tls.yaml", "apiVersion: v1\nkind: Secret\ndata:\n  tls.key: ‹blob›\n"],
  ["k8s/pull.yaml", "apiVersion: v1\ndata:\n  .dockerconfigjson: ‹blob›\nkind: Secret\n"],
  ["k8s/app.yaml", "kind: Secret\nmetadata:\n  name: app\nstringData:\n  upstream: ‹password›\n"],
  ["k8s/deploy.yaml", "env:\n  - name: SMTP_PASSWORD\n    value: ‹password›\n"],
  ["kubeconfig", "users:\n- name: admin\n  user:\n    client-key-data: ‹blob›\n"],
  ["Web.config", '<appSettings>\n  <add key="SmtpPassword" value="‹password›"/>\n</appSettings>\n'],
  ["Web.config", '<add name="Main" connectionString="Server=db;User Id=sa;Password=‹password›;" />\n'],
  ["settings.xml", "<server>\n  <id>releases</id>\n  <password>‹password›</password>\n</server>\n"],
  ["tomcat-users.xml", '<user username="admin" password="‹password›" roles="manager-gui"/>\n'],
  ["beans.xml", '<property name="password" value="‹password›"/>\n'],
  ["wp-config.php", "<?php\ndefine( 'DB_PASSWORD', '‹password›' );\n"],
  ["wp-config.php", "define('NONCE_SALT',       '‹key›');\n"],
  ["config/mail.php", "return [\n  'password' => env('MAIL_PASSWORD', '‹password›'),\n];\n"],
  ["settings.py", "SECRET_KEY = '‹key›'\nDEBUG = False\n"],
  ["settings.py", 'DATABASES = {"default": {"USER": "app", "PASSWORD": "‹password›"}}\n'],
  ["app.json", '{"env": {"ENCRYPTION_KEY": "‹key›"}}\n'],
  ["fly.toml", '[env]\nRAILS_MASTER_KEY = "‹key›"\n'],
  ["Dockerfile", "FROM ruby\nENV RAILS_MASTER_KEY=‹key›\n"],
  ["deploy.sh", "docker login -u ci -p ‹password› registry.example.com\n"],
  ["deploy.sh", "PGPASSWORD=‹password› psql -h db -U app\n"],
  ["backup.sh", "mysqldump -u root -p‹password› shop > shop.sql\n"],
  ["ci.log", "+ curl -H 'X-Api-Key: ‹key›' https://api.example.com/v1\n"],
  ["ci.log", "GET https://a.blob.example.net/c/b?sv=2022-11-02&sp=r&sig=‹key›&se=2030 403\n"],
  ["ci.log", "Uploading with ‹token› failed\n"],
  ["notes.md", "The hook is signed with `‹token›`.\n"],
  ["application.properties", "spring.datasource.password=‹password›\n"],
  [
    "appsettings.json",
    '{"Storage": "DefaultEndpointsProtocol=https;AccountName=a;AccountKey=‹key›;EndpointSuffix=x"}\n',
  ],
  ["redis.conf", "port 6379\nrequirepass ‹password›\n"],
  ["my.cnf", "[client]\nuser = app\npassword = ‹password›\n"],
  ["wg0.conf", "[Interface]\nPrivateKey = ‹key›\n"],
  ["database.yml", "production:\n  url: postgres://app:‹password›@db:5432/shop\n"],
  ["main.tf", 'resource "aws_db_instance" "main" {\n  master_password = "‹password›"\n}\n'],
  ["build.gradle", 'signingConfigs {\n  release {\n    storePassword "‹password›"\n  }\n}\n'],
  ["init.sql", "CREATE USER 'app'@'%' IDENTIFIED BY '‹password›';\n"],
  ["app.service", '[Service]\nEnvironment="API_TOKEN=‹key›"\n'],
  ["users.csv", "name,password,role\nann,‹password›,admin\n"],
  ["grafana.ini", "[security]\nadmin_password = ‹password›\n"],
  ["inventory", "[web]\nweb1 ansible_user=deploy ansible_become_pass=‹password›\n"],
  ["values.yaml", "auth:\n  postgresPassword: '‹password›'\n"],
  ["alertmanager.yml", "receivers:\n- pagerduty_configs:\n  - routing_key: ‹key›\n"],
  ["nginx.conf", 'proxy_set_header Authorization "Bearer ‹key›";\n'],
  ["wpa_supplicant.conf", 'network={\n  ssid="home"\n  psk="‹password›"\n}\n'],
  ["Info.plist", "<key>API_SECRET</key>\n<string>‹key›</string>\n"],
  ["deploy.ps1", '$env:SQL_PASSWORD = "‹password›"\n'],
  ["Makefile", "DB_PASSWORD ?= ‹password›\n"],
  ["release.sh", "keytool -list -keystore app.jks -storepass ‹password›\n"],
  ["prometheus.yml", "basic_auth:\n  username: scrape\n  password: ‹password›\n"],
  ["datadog.yaml", "api_key: ‹key›\nsite: datadoghq.eu\n"],
  ["homeserver.yaml", 'macaroon_secret_key: "‹key›"\n'],
  ["gitlab.rb", "gitlab_rails['smtp_password'] = \"‹password›\"\n"],
  ["runner/config.toml", '[[runners]]\n  url = "https://git.example.com"\n  token = "‹key›"\n'],
  ["consul.hcl", 'datacenter = "dc1"\nencrypt = "‹key›"\n'],
  ["keepalived.conf", "authentication {\n    auth_type PASS\n    auth_pass ‹password›\n}\n"],
  ["haproxy.cfg", "userlist admins\n  user ann insecure-password ‹password›\n"],
  ["slapd.conf", 'rootdn "cn=admin"\nrootpw ‹password›\n'],
  ["sssd.conf", "[domain/corp]\nldap_default_authtok = ‹password›\n"],
  [".msmtprc", "account work\nuser ann\npassword ‹password›\n"],
  [".muttrc", 'set imap_pass = "‹password›"\n'],
  ["rclone.conf", "[box]\ntype = sftp\npass = ‹key›\n"],
  [".s3cfg", "[default]\nsecret_key = ‹key›\n"],
  ["odbc.ini", "[shop]\nUID = app\nPWD = ‹password›\n"],
  [
    "kafka.properties",
    'sasl.jaas.config=org.apache.kafka.PlainLoginModule required username="a" password="‹password›";\n',
  ],
  ["core-site.xml", "<property>\n  <name>fs.s3a.secret.key</name>\n  <value>‹key›</value>\n</property>\n"],
  ["NuGet.Config", '<feed>\n  <add key="ClearTextPassword" value="‹password›" />\n</feed>\n'],
  ["AndroidManifest.xml", '<meta-data\n  android:name="com.example.API_KEY"\n  android:value="‹key›" />\n'],
  ["strings.xml", '<string name="client_secret">‹key›</string>\n'],
  ["task.json", '"environment": [\n  { "name": "DB_PASSWORD", "value": "‹password›" }\n]\n'],
  ["azure.parameters.json", '"adminPassword": {\n  "value": "‹password›"\n}\n'],
  ["stack.yaml", "Parameters:\n  DBPassword:\n    Type: String\n    Default: ‹password›\n"],
  ["postman.json", '{\n  "key": "apiToken",\n  "value": "‹key›",\n  "enabled": true\n}\n'],
  [".yarnrc.yml", 'npmAuthToken: "‹key›"\n'],
  ["pip.conf", "[global]\nindex-url = https://ci:‹password›@pypi.example.com/simple\n"],
  [".github/workflows/ci.yml", "    env:\n      SONAR_TOKEN: ‹key›\n"],
  ["Jenkinsfile", "environment {\n  NEXUS_PASSWORD = '‹password›'\n}\n"],
  ["install.sh", "helm install db chart --set auth.rootPassword=‹password›,auth.database=shop\n"],
  ["setup.sh", "kubectl create secret generic db --from-literal=password=‹password›\n"],
  ["provision.sh", "echo 'deploy:‹password›' | chpasswd\n"],
  ["users.sh", "htpasswd -b /etc/nginx/users ann ‹password›\n"],
  ["queue.sh", "rabbitmqctl add_user app ‹password›\n"],
  ["run.bat", "set DB_PASS=‹password›\r\njava -jar app.jar\r\n"],
  ["start.log", "INFO exec java -Djavax.net.ssl.keyStorePassword=‹password› -jar app.jar\n"],
  ["app.log", "WARN retry jdbc:postgresql://db/shop?user=app&password=‹password›&ssl=true\n"],
  ["app.log", '{"level":"debug","body":"{\\"password\\":\\"‹password›\\"}"}\n'],
  ["build.log", "Step 4/9 : RUN az login --service-principal -u app -p ‹password› --tenant t\n"],
  ["prod.exs", 'config :shop, Shop.Repo,\n  password: "‹password›",\n  pool_size: 10\n'],
  ["config.inc.php", "$cfg['blowfish_secret'] = '‹key›';\n"],
  ["Db.java", 'private static final String DB_PASSWORD = "‹password›";\n'],
  ["main.go", 'cfg := Config{\n\tClientSecret: "‹key›",\n}\n'],
  ["variables.tf", 'variable "db_password" {\n  type    = string\n  default = "‹password›"\n}\n'],
  ["named.conf", 'key "update" {\n  algorithm hmac-sha256;\n  secret "‹key›";\n};\n'],
  ["ipsec.conf", '10.0.0.1 10.0.0.2 : PSK "‹password›"\n'],
  ["hostapd.conf", "ssid=office\nwpa_passphrase=‹password›\n"],
  ["airflow.cfg", "[core]\nfernet_key = ‹key›\n"],
  ["zabbix_server.conf", "DBUser=zabbix\nDBPassword=‹password›\n"],
  ["api.http", "GET https://api.example.com/v1/me\nPrivate-Token: ‹key›\n"],
  ["accounts.tsv", "login\tapi_key\nann\t‹key›\n"],
];

/** Files that each hold one secret, by turns in each format. */
export function plantedSecrets(formats: ReadonlyArray<Format>, count: number, seed: string) {
  const make = secretMakers(seed);
  return Array.from({ length: count }, (_, at) => {
    const [path, template] = formats[at % formats.length]!;
    const [before, kind, after] = template.split(/[‹›]/) as [string, "password" | "key" | "token" | "blob", string];
    const secret = make[kind]();
    return { path, secret, text: before + secret + after };
  });
}

/** Whether any eight characters in a row of the secret can be read. */
export const shows = (text: string, secret: string) =>
  Array.from({ length: secret.length - 7 }, (_, at) => secret.slice(at, at + 8)).some((part) => text.includes(part));
