// What the browser keeps between visits. IndexedDB can hold a private key that no script can read out.

function settled(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

let opened;

async function shelf(mode) {
  if (!opened) {
    const request = indexedDB.open("game-room");
    request.onupgradeneeded = () => request.result.createObjectStore("kept");
    opened = settled(request);
  }
  return (await opened).transaction("kept", mode).objectStore("kept");
}

export const recall = async (name) => settled((await shelf("readonly")).get(name));

export const keep = async (name, value) => settled((await shelf("readwrite")).put(value, name));
