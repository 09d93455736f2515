# Both run the Keelson that the repository installs, so that a commit and CI get the same verdict.
# Neither hook takes the changed files, since a finding depends on objects in other files too.
- id: keelson-synth
  name: keelson synth --check
  description: Fails when the snapshots are stale or break a policy.
  language: system
  entry: npx --no -- keelson synth --check
  pass_filenames: false
  always_run: true

- id: keelson-check
  name: keelson check
  description: Runs the policies on the paths in args.
  language: system
  entry: npx --no -- keelson check
  args: [.]
  pass_filenames: false
  always_run: true
