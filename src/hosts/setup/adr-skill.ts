/** The `/adr` skill, in the Agent Skills format that every supported host reads. */
export const ADR_SKILL: string = `---
name: adr
description: Propose an architecture decision record. Use when asked for an ADR, or when a discussion settles a dependency, a new package or service, a boundary between layers, a data format or another choice that is costly to undo.
---

# Propose a decision record

A discussion deserves a record when there was a real choice, undoing it would be costly, and someone could later
undo it without knowing why it was made. Fixes, refactors, version bumps and matters of style do not. If nobody
asked for a record, offer one and wait for the answer.

Below, \`prewrite\` is \`node_modules/.bin/prewrite\`, or else the one on the PATH. If there is neither, tell the user.
Never fetch it from a registry: a package of that name there is not this tool.

1. Look through the index of records, and read any that cover the same ground.
2. Run \`prewrite adr new "Short title" --scope "src/area/**"\`. The scope is the files that the decision governs:
   keep it narrow, because whoever changes them must read the record first.
3. Fill in Context, Decision, Options and Consequences from what was really said. Invent no options.
4. Write each rule as one sentence with MUST, MUST NOT or SHOULD. If it is about imports, layers, complexity,
   signatures, code patterns or protected files, put its check below it, in the words of prewrite.yaml:

   \`\`\`yaml prewrite
   imports: { forbidden: [some-package] }
   \`\`\`

5. Run \`prewrite adr index\`, then \`prewrite adr check\`, and fix its errors.
6. Leave the status as proposed, and leave accepted records as they are. Tell the user to run
   \`prewrite adr accept N\`, with \`--supersedes M\` if it replaces record M.
`;

/** Where each host looks for a project's skills. Four of them share one file. */
export const ADR_SKILL_PATHS = {
  claude: '.claude/skills/adr/SKILL.md',
  codex: '.agents/skills/adr/SKILL.md',
  copilot: '.agents/skills/adr/SKILL.md',
  cursor: '.cursor/skills/adr/SKILL.md',
  gemini: '.agents/skills/adr/SKILL.md',
  opencode: '.agents/skills/adr/SKILL.md',
} as const;
