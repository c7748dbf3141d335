import { stem } from "../../text/words.ts";

const list = (words: string) => words.trim().split(/\s+/);

const GRAMMAR = new Set(
  list(`a about after also an and any are as at be because been before being between but by can could did do does doesn don
    during each for from had has have here how i if in instead into is isn it its just like me my no not of on only onto or our
    over please should since so some such than that the their them then there these they this those through to too us very via
    was we were what when where whether which while who why will with within without would you your`),
);

/** Words that tell how a question is asked more often than what it is about. */
const VAGUE = new Set(
  list(`find show locate look search code implement work handle support logic use define function method class file behavior
    behaviour happen add allow make fix bug issue need want`).map(stem),
);

const VAGUE_WEIGHT = 0.3;

/** How much a word of a question counts: nothing for grammar. */
export const importanceOf = (word: string) => (GRAMMAR.has(word) ? 0 : VAGUE.has(stem(word)) ? VAGUE_WEIGHT : 1);

/** Words that programmers use for one another and that do not start alike. */
const EQUIVALENTS =
  list(`context,ctx message,msg configuration,cfg database,db source,src destination,dst,dest package,pkg
  command,cmd manager,mgr pointer,ptr function,fn,func callback,cb websocket,ws filesystem,fs transaction,tx,txn index,idx
  directory,dir,folder password,passwd,pwd image,img button,btn format,fmt header,hdr packet,pkt service,svc channel,ch
  controller,ctrl template,tpl,tmpl extension,ext certificate,cert,crt internationalization,internationalisation,i18n
  localization,l10n kubernetes,k8s markdown,md javascript,js typescript,ts synchronous,sync asynchronous,async
  error,exception delete,remove resolve,resolution receive,recv send,sent build,built write,written compose,composition
  subscribe,subscription describe,description define,definition verify,verification notify,notification
  authenticate,auth,login argument,arg parameter,param request,req response,res,resp error,err string,str`).map(
    (group) => group.split(",").map(stem),
  );

const RELATED_WEIGHT = 0.6;
const PREFIX_WEIGHT = 0.35;
const MIN_PREFIX_CHARS = 3;
const MAX_PREFIX_CHARS = 8;

/** The other spellings under which code may have a word, as stems, each with how much it counts. */
export const variantsOf = (word: string): ReadonlyMap<string, number> => {
  const own = stem(word);
  const variants = new Map<string, number>();
  if (/^[a-z]{4,}$/.test(word)) {
    // "config" for "configuration"
    for (let size = MIN_PREFIX_CHARS; size <= Math.min(MAX_PREFIX_CHARS, word.length - 3); size++) {
      variants.set(stem(word.slice(0, size)), PREFIX_WEIGHT * (size === MIN_PREFIX_CHARS ? 0.5 : 1));
    }
    // "parser" for "parsing", and back
    const action = /^(.{3,})[eo]rs?$/.exec(word)?.[1];
    const related = action
      ? [action, `${action}e`, `${action}ing`]
      : [`${own}er`, `${own}or`, word.replace(/(?:ing|ed|e?s|e)$/, "er")];
    for (const form of related) variants.set(stem(form), RELATED_WEIGHT);
  }
  for (const other of EQUIVALENTS.filter((group) => group.includes(own)).flat()) variants.set(other, RELATED_WEIGHT);
  // The index does not stem the joined form of `MiddleWare`.
  return variants.set(word, 1).set(own, 1);
};
