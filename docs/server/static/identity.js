// Who this browser is: a token that the server knows it by, and a key pair whose private half stays here.
import { keep, recall } from "./storage.js";

const hex = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

async function create() {
  const pair = await crypto.subtle.generateKey("Ed25519", false, ["sign", "verify"]).catch(() => {
    throw new Error("This browser cannot make an Ed25519 key, which it needs to sign your moves. Try a newer one.");
  });
  const made = {
    token: hex(crypto.getRandomValues(new Uint8Array(32))),
    key: hex(await crypto.subtle.exportKey("raw", pair.publicKey)),
    privateKey: pair.privateKey,
  };
  await keep("identity", made);
  return made;
}

export async function identity() {
  if (!isSecureContext)
    throw new Error("A browser signs moves only on a page that comes over HTTPS or from localhost.");
  // Under a lock, or two new tabs would each make one.
  return navigator.locks.request("identity", async () => (await recall("identity")) ?? create());
}

export async function sign(me, text) {
  return hex(await crypto.subtle.sign("Ed25519", me.privateKey, new TextEncoder().encode(text)));
}

/** Fills in the name that was last used, and gives a function that reads the field and remembers it. */
export function nameField(input) {
  input.value = localStorage.getItem("name") ?? "";
  return () => {
    localStorage.setItem("name", input.value);
    return input.value;
  };
}
