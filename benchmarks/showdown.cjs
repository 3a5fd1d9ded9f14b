// Pokémon Showdown's half of battles.py. It reads "play SECONDS" or "copy SECONDS" a line at a time, and
// answers each with operations per CPU second, so that one warm process can take turns with ours.
"use strict";
const readline = require("node:readline");
const { Battle } = require("@pkmn/sim");

const TEAM = JSON.parse(process.argv[2]); // [{ species, moves }], from our own pack
const STATS = ["hp", "atk", "def", "spa", "spd", "spe"];
const MAX_IV = 31;
const COPIED_TURN = 10; // the battle that is copied has been played to this turn, as in battles.py
const LOGGING_METHODS = [
  "add",
  "addMove",
  "addSplit",
  "attrLastMove",
  "retargetLastMove",
  "hint",
  "debug",
  "sendUpdates",
];

/** A battle that keeps no protocol log. Ours run with events off, so Showdown is spared that work too. */
class SilentBattle extends Battle {}
for (const method of LOGGING_METHODS) {
  SilentBattle.prototype[method] = () => {};
}

/** A table that gives every stat the same value. */
function allStats(value) {
  return Object.fromEntries(STATS.map((stat) => [stat, value]));
}

/** A new copy of the team in Showdown's format, without the abilities and natures that our pack lacks. */
function makeTeam() {
  return TEAM.map(({ species, moves }) => ({
    species,
    moves: moves.slice(),
    level: 50,
    ability: "No Ability",
    nature: "Hardy",
    gender: "M",
    evs: allStats(0),
    ivs: allStats(MAX_IV),
  }));
}

let battlesStarted = 0;

/** Starts a battle with a seed of its own, and takes it past the team preview, whose choices are not counted. */
function startBattle(BattleClass) {
  battlesStarted++;
  const battle = new BattleClass({
    formatid: "gen7customgame",
    strictChoices: true,
    seed: `1,2,${battlesStarted >> 16},${battlesStarted & 0xffff}`, // four numbers of 16 bits
    p1: { name: "Red", team: makeTeam() },
    p2: { name: "Blue", team: makeTeam() },
  });
  battle.debugMode = false;
  battle.makeChoices("default", "default");
  return battle;
}

/** One of a side's legal choices at random, such as "move 2", or "" if it has nothing to choose. */
function randomChoice(side) {
  const request = side.activeRequest;
  if (!request || request.wait) return "";
  const choices = [];
  if (!request.forceSwitch) {
    for (const [index, move] of request.active[0].moves.entries()) {
      if (!move.disabled) choices.push(`move ${index + 1}`);
    }
  }
  for (const [index, member] of side.pokemon.entries()) {
    const isReserve = index > 0;
    if (isReserve && !member.fainted) choices.push(`switch ${index + 1}`);
  }
  return choices[Math.floor(Math.random() * choices.length)];
}

/** Answers the battle's pending requests at random, and returns how many decisions that took. */
function chooseRandomly(battle) {
  const choices = battle.sides.map(randomChoice);
  battle.makeChoices(...choices);
  return choices.filter(Boolean).length;
}

/** A battle that is under way. Its logs are emptied, so that a copy does not pay for them. */
function makeHalfPlayedBattle() {
  const battle = startBattle(Battle);
  while (battle.turn < COPIED_TURN && !battle.ended) chooseRandomly(battle);
  battle.log = [];
  battle.inputLog = [];
  battle.sentLogPos = 0;
  return battle;
}

const halfPlayedBattle = makeHalfPlayedBattle();

// Each workload does a little work, and returns how many operations that was.
const WORKLOADS = {
  play() {
    const battle = startBattle(SilentBattle);
    let decisions = 0;
    while (!battle.ended) decisions += chooseRandomly(battle);
    return decisions;
  },
  copy() {
    Battle.fromJSON(halfPlayedBattle.toJSON());
    return 1;
  },
};

/** Repeats a workload for this much CPU time, and returns its operations per CPU second. */
function measureRate(workload, seconds) {
  const start = process.cpuUsage();
  let operations = 0;
  let elapsed = 0;
  while (elapsed < seconds) {
    operations += workload();
    const { user, system } = process.cpuUsage(start); // in microseconds
    elapsed = (user + system) / 1e6;
  }
  return operations / elapsed;
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const [task, seconds] = line.split(" ");
  console.log(measureRate(WORKLOADS[task], Number(seconds)));
});
