import { type FSWatcher, readFileSync, statfsSync, watch } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { attempt } from "./disk.ts";

/** ext4, XFS, Btrfs, tmpfs, overlayfs, F2FS and ZFS. On a network or shared folder, others' writes raise no event. */
const LOCAL_FILE_SYSTEMS = new Set([0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0xf2f52010, 0x2fc12fc1]);

const kernelLimit = (name: string) => Number(attempt(() => readFileSync(`/proc/sys/fs/inotify/${name}`, "utf8")) ?? 0);

/** The user's editor and build tools draw on the same allowance. */
const SHARE_OF_WATCHES = 1 / 8;
const maxWatches = kernelLimit("max_user_watches") * SHARE_OF_WATCHES;
/** The kernel drops events when its queue is full, and Node does not pass on that it did. */
const safeEvents = kernelLimit("max_queued_events") / 2;

let watches = 0;
let events = 0;

/**
 * Tells which folders have changed, so that a search need not look at every file. Linux only: there an event is queued
 * before the write that causes it returns, while other systems report late.
 */
export const folderWatchers = <Folder extends { readonly absolute: string }>() => {
  const watchers = new Map<Folder, FSWatcher>();
  const changed = new Set<Folder>();
  let isComplete = true;
  let eventsSeen = events;

  const forget = (folder: Folder) => {
    watchers.get(folder)?.close();
    if (watchers.delete(folder)) watches--;
    changed.delete(folder);
  };

  const close = () => {
    isComplete = false;
    for (const folder of watchers.keys()) forget(folder);
  };

  /** Call it before reading the folder. It replaces the earlier watcher, whose folder may have been swapped. */
  const observe = (folder: Folder) => {
    if (!isComplete) return;
    const onEvent = () => {
      events++;
      changed.add(folder);
    };
    const watcher = attempt(() =>
      watches < maxWatches && LOCAL_FILE_SYSTEMS.has(statfsSync(folder.absolute).type)
        ? watch(folder.absolute, { persistent: false }, onEvent).on("error", close)
        : undefined,
    );
    if (!watcher) return close();
    forget(folder);
    watchers.set(folder, watcher);
    watches++;
  };

  /** The folders changed since the last call, or nothing if that is not known for sure. */
  const takeChanged = async () => {
    // Between two turns of the event loop lies a poll that empties the kernel's queue.
    await setImmediate();
    await setImmediate();
    const folders = isComplete && events - eventsSeen < safeEvents ? [...changed] : undefined;
    eventsSeen = events;
    changed.clear();
    return folders;
  };

  return { observe, forget, close, takeChanged, has: (folder: Folder) => !isComplete || watchers.has(folder) };
};
