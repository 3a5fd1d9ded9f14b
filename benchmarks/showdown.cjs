// Pokémon Showdown's half of battles.py. It reads "play SECONDS" or "copy SECONDS" a line at a time, and
// answers each with operations per CPU second, so that one warm process can take turns with ours.
"use strict";
const readline = require("node:readline");
const { Battle } = require("@pkmn/sim");

const roster = JSON.parse(process.argv[2]); // [[species, [move, ..]], ..], from our own pack
const spread = (n) => Object.fromEntries(["hp", "atk", "def", "spa", "spd", "spe"].map((stat) => [stat, n]));
const sets = () =>
  roster.map(([species, moves]) => ({
    species,
    moves: moves.slice(),
    level: 50,
    ability: "No Ability",
    nature: "Hardy",
    gender: "M",
    evs: spread(0),
    ivs: spread(31),
  }));

// Our battles run with events off, so Showdown is spared its protocol log too.
class Silent extends Battle {}
for (const method of [
  "add",
  "addMove",
  "addSplit",
  "attrLastMove",
  "retargetLastMove",
  "hint",
  "debug",
  "sendUpdates",
]) {
  Silent.prototype[method] = () => {};
}

let battlesStarted = 0;
function newBattle(Kind) {
  battlesStarted++;
  const battle = new Kind({
    formatid: "gen7customgame",
    strictChoices: true,
    seed: `1,2,${battlesStarted >> 16},${battlesStarted & 0xffff}`,
    p1: { name: "Red", team: sets() },
    p2: { name: "Blue", team: sets() },
  });
  battle.debugMode = false;
  battle.makeChoices("default", "default"); // team preview, which is not counted
  return battle;
}

function randomChoice({ activeRequest: request, pokemon }) {
  if (!request || request.wait) return "";
  const moves = request.forceSwitch
    ? []
    : request.active[0].moves.flatMap((move, i) => (move.disabled ? [] : [`move ${i + 1}`]));
  const switches = pokemon.flatMap((member, i) => (i && !member.fainted ? [`switch ${i + 1}`] : []));
  const options = moves.concat(switches);
  return options[Math.floor(Math.random() * options.length)];
}

function advance(battle) {
  const choices = battle.sides.map(randomChoice);
  battle.makeChoices(...choices);
  return choices.filter(Boolean).length;
}

const midway = newBattle(Battle);
while (midway.turn < 10 && !midway.ended) advance(midway);
Object.assign(midway, { log: [], inputLog: [], sentLogPos: 0 });

const work = {
  play() {
    let decisions = 0;
    for (const battle = newBattle(Silent); !battle.ended; ) decisions += advance(battle);
    return decisions;
  },
  copy() {
    Battle.fromJSON(midway.toJSON());
    return 1;
  },
};

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const [task, seconds] = line.split(" ");
  const start = process.cpuUsage();
  let done = 0,
    spent = 0;
  while (spent < seconds) {
    done += work[task]();
    const { user, system } = process.cpuUsage(start);
    spent = (user + system) / 1e6;
  }
  console.log(done / spent);
});
