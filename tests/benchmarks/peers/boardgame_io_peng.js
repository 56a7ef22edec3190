// Peng! as a boardgame.io game. It is run by the reducer that a server uses, with no client, storage or
// network around it. The first line of input has the tables of tables.py, and each later one is a call.
process.env.NODE_ENV = "production";

const readline = require("node:readline");
const { INVALID_MOVE } = require("boardgame.io/core");
const { CreateGameReducer, InitializeGame, ProcessGameConfig } = require("boardgame.io/internal");

function peng({ AFTER, DECK, PLAYERS, POP, POPPABLE, POPS, START, WALKS, WON }) {
  function pops(hedgehogs, seat) {
    const targets = hedgehogs.flatMap((each, other) => (POPPABLE[each] && other !== seat ? POPS + other : []));
    return targets.length ? targets : [POPS + PLAYERS];
  }

  function play({ G, ctx, random }, action) {
    const seat = ctx.playOrderPos;
    const { hands, hedgehogs } = G;
    const walk = AFTER[hedgehogs[seat]][action];
    const card = walk ? walk[0] : POP;
    const hand = hands[seat];
    const place = hand.indexOf(card);
    if (place < 0 || !(walk || pops(hedgehogs, seat).includes(action))) return INVALID_MOVE;
    if (walk) hedgehogs[seat] = walk[1];
    else if (action < POPS + PLAYERS) hedgehogs[action - POPS] -= 1;
    hand.splice(place, 1);
    G.discard.push(card);
    if (hedgehogs[seat] === WON) return;
    if (!G.deck.length) [G.deck, G.discard] = [random.Shuffle(G.discard), []];
    hand.push(G.deck.pop());
  }

  return {
    name: "peng",
    disableUndo: true,
    setup({ ctx, random }) {
      const deck = random.Shuffle(DECK);
      const hands = ctx.playOrder.map(() => deck.splice(-3));
      return { deck, discard: [], hands, hedgehogs: hands.map(() => START) };
    },
    moves: { play },
    turn: { minMoves: 1, maxMoves: 1 },
    endIf: ({ G }) => (G.hedgehogs.includes(WON) ? { winner: G.hedgehogs.indexOf(WON) } : undefined),
    ai: {
      enumerate: ({ hands, hedgehogs }, { playOrderPos: seat }) =>
        [...new Set(hands[seat])]
          .flatMap((card) => (card === POP ? pops(hedgehogs, seat) : WALKS[hedgehogs[seat]][card]))
          .map((action) => ({ move: "play", args: [action] })),
    },
  };
}

function calls(tables) {
  const game = ProcessGameConfig(peng(tables));
  const reducer = CreateGameReducer({ game });
  const start = (seed) => InitializeGame({ game: { ...game, seed }, numPlayers: tables.PLAYERS });
  const legalMoves = ({ G, ctx }) => game.ai.enumerate(G, ctx);
  const attempt = (state, { move, args }) =>
    reducer(state, { type: "MAKE_MOVE", payload: { type: move, args, playerID: state.ctx.currentPlayer } });

  // Every state of a random game, and its log as JSON.
  function selfPlay(seed) {
    const states = [start(seed)];
    const log = [];
    let choice = seed + 1;
    for (let [state] = states; !state.ctx.gameover; states.push(state)) {
      const moves = legalMoves(state);
      choice = (choice * 48271) % 2147483647; // Math.random takes no seed.
      state = attempt(state, moves[choice % moves.length]);
      log.push(...state.deltalog);
    }
    return { states, text: JSON.stringify({ seed, log }) };
  }

  // The reducer checks every move, so this is its validation too.
  function replay(text) {
    const { seed, log } = JSON.parse(text);
    let state = start(seed);
    for (const { action, automatic } of log) {
      if (!automatic) state = reducer(state, action);
      if (state.transients) throw new Error(`The move ${JSON.stringify(action)} was refused.`);
    }
    return state;
  }

  function timed(work, items) {
    const before = process.cpuUsage();
    const results = items.map(work);
    const { user, system } = process.cpuUsage(before);
    return [(user + system) / 1e6, results];
  }

  return {
    time(seeds) {
      const [playing, texts] = timed((seed) => selfPlay(seed).text, seeds);
      const [replaying, lengths] = timed((text) => replay(text).ctx.turn, texts);
      const moves = lengths.reduce((sum, length) => sum + length);
      return { "self-play": playing / moves, replay: replaying / moves, validation: replaying / moves };
    },
    trace(seed) {
      const { states, text } = selfPlay(seed);
      const everyAction = [...Array(tables.POPS + tables.PLAYERS + 1).keys()];
      const accepts = (state, action) => !attempt(state, { move: "play", args: [action] }).transients;
      return {
        states: states.map(({ G }) => G),
        actions: states.slice(1).map(({ deltalog }) => deltalog[0].action.payload.args[0]),
        legal: states.slice(0, -1).map((state) => legalMoves(state).map(({ args }) => args[0])),
        acceptedAtEveryTenth: states
          .filter((_, n) => n % 10 === 0)
          .map((state) => everyAction.filter((action) => accepts(state, action))),
        turns: replay(text).ctx.turn,
        winner: replay(text).ctx.gameover.winner,
      };
    },
  };
}

let answer;
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  if (answer) console.log(JSON.stringify(answer[request.call](request.argument)));
  else answer = calls(request);
});
