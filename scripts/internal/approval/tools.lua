-- The table of common programs, and of what their options do.
-- Each list is a string of names. A name that ends in `*` is a prefix.
local checks = require("internal.approval.value_checks")

---@class bridge.KnownTool
---@field runs? string Options and subcommands that run a program, or choose one to run.
---@field deletes? string Those that delete or discard something.
---@field writes? string Those that write a file, in a program whose job is something else.
---@field leaves? string Those that act outside the folder without naming a path.
---@field follows? string Options with which it follows the links in the folders that it is given.
---@field value? string Options that take a value, which may be a path.
---@field text? string Options whose value is no path. `--name=` never takes the next word.
---@field folder? string Options whose value is the folder to run in.
---@field program? string Options whose value is a program, which gets the rest.
---@field code? table<string, bridge.ValueCheck> Options whose value is code.
---@field flags? string Options with no value, where mistaking them for another would matter.
---@field first? "text"|"script"|"program"|bridge.ValueCheck What the first operand is.
---@field unless? string Options with which the first operand is like the others.
---@field skip? integer Operands that come before the first.
---@field operands? "text"|bridge.ValueCheck What the other operands are, if they are not just paths.
---@field commands? table<string, bridge.KnownTool> Subcommands. `*` is any other.
---@field global? boolean Its options also hold after a subcommand.
---@field whole? boolean Options are whole words, with one dash or two.
---@field one_dash? boolean It has short options, and takes long ones with one dash too.
---@field old_style? boolean Its first argument is options, even with no dash.
---@field passes_on? boolean What follows `--` is for another program.
---@field input? "pipe"|"text" It runs its input as code: a here-document (`text`), or a pipe too.
---@field strict? boolean A rule must spell the program that it runs, even a common one.

local GIT_RUNS = "--exec --upload-pack --receive-pack --ext-diff --textconv "
local GIT_MESSAGE = "-m --message "

---@type bridge.KnownTool
local git = {
  runs = [[-c --config-env --exec-path -p --paginate difftool mergetool filter-branch daemon
    instaweb send-email credential for-each-repo merge-index web--browse]],
  deletes = "prune restore",
  leaves = "maintenance",
  value = "-c --config-env --git-dir --work-tree --namespace --super-prefix --attr-source",
  folder = "-C",
  flags = "-P --no-pager --no-optional-locks --literal-pathspecs --no-replace-objects --bare",
  commands = {
    ["*"] = { runs = GIT_RUNS, writes = "--output", flags = "--text" },
    ["diff log show shortlog whatchanged rev-list diff-tree diff-index diff-files"] = {
      runs = GIT_RUNS,
      writes = "--output",
      value = "-O -n --skip-to --rotate-to --anchored --exclude --glob --encoding",
      text = [[-S -G -L --grep --author --committer --since --until --format= --pretty= --date=
        --src-prefix --dst-prefix --line-prefix --word-diff-regex -I --ignore-matching-lines]],
      flags = "--text",
    },
    blame = { runs = GIT_RUNS, writes = "--output", value = "-S --contents", text = "-L" },
    grep = {
      runs = "-O --open-files-in-pager --ext-grep --textconv",
      value = "-f -A -B -C -m",
      text = "-e",
      flags = "--text",
      first = "text",
      unless = "-e -f",
    },
    commit = {
      value = "-F --file -t --template -c -C",
      text = GIT_MESSAGE .. "--author --trailer",
    },
    tag = { deletes = "-d --delete -f --force", value = "-F --file -u", text = GIT_MESSAGE },
    ["merge pull"] = { runs = GIT_RUNS .. "-s --strategy", value = "-F -X", text = GIT_MESSAGE },
    ["cherry-pick revert"] = { runs = "--strategy" },
    rebase = { runs = "-x --exec -s --strategy", value = "-X" },
    stash = {
      runs = GIT_RUNS,
      deletes = "drop clear",
      writes = "--output",
      text = GIT_MESSAGE,
    },
    branch = { deletes = "-d -D --delete -f --force -M -C", value = "-u", text = "--format" },
    ["checkout switch"] = {
      deletes = "-f --force --discard-changes -B -C --force-create -- .",
      value = "-b -c",
    },
    reset = { deletes = "--hard --merge" },
    ["clean rm mv"] = { deletes = "-f --force", value = "-e" },
    push = {
      runs = GIT_RUNS,
      deletes = "-f --force --force-with-lease -d --delete --mirror --prune",
      value = "-o",
      operands = checks.refspec,
    },
    clone = { runs = "-u --upload-pack -c --config --template", value = "-b -o" },
    init = { runs = "--template" },
    ["archive format-patch"] = { runs = GIT_RUNS, writes = "-o --output --output-directory" },
    apply = { leaves = "--unsafe-paths" },
    config = {
      writes = "-e --edit --unset --unset-all --remove-section edit unset remove-section",
      leaves = "--global --system",
      value = "-f --file --type --default",
      flags = "--get",
      first = "text",
      operands = checks.setting,
      commands = { get = {} },
    },
    bisect = { runs = "run" },
    submodule = { runs = "foreach", deletes = "deinit -f --force" },
    ["worktree remote reflog notes"] = {
      runs = GIT_RUNS,
      deletes = "remove rm prune delete expire drop",
      writes = "--output",
    },
    gc = { deletes = "--prune" },
    ["update-ref symbolic-ref"] = { deletes = "-d --delete --stdin" },
  },
}

---@type bridge.KnownTool
local go = {
  whole = true,
  global = true,
  runs = "-exec -toolexec -vettool -fixtool -compiler -gccgoflags tool",
  leaves = "install telemetry",
  value = "-o -tags -coverpkg -coverprofile -outputdir -modfile -overlay",
  text = "-run -skip -bench -fuzz -list",
  folder = "-C",
  code = {
    ["-ldflags"] = checks.go_flags,
    ["-gcflags"] = checks.go_flags,
    ["-asmflags"] = checks.go_flags,
  },
  commands = {
    ["*"] = {},
    env = { leaves = "-w -u" },
    list = { text = "-f" },
    run = { first = checks.go_package },
    vet = { writes = "-fix" },
    clean = { deletes = "-i -cache -modcache -fuzzcache" },
  },
}

---@type bridge.KnownTool
local npm = {
  global = true,
  passes_on = true,
  one_dash = true,
  runs = [[-c --call --shell-mode --script-shell --shell --node-options --git --editor --browser
    --viewer --userconfig --globalconfig --config.* --use-yarnrc --pnpmfile --global-pnpmfile
    explore edit node]],
  deletes = "unpublish",
  leaves = "-g --global -L --location global link ln publish set",
  value = "--workspace --filter",
  folder = "-C --prefix --dir --cwd",
  flags = "-s --silent -r",
  commands = {
    ["*"] = {},
    ["exec exe x dlx"] = { runs = "-p --package", first = "program" },
    ["config c"] = { leaves = "set delete" },
    cache = { deletes = "clean" },
    workspace = { skip = 1, runs = "exec dlx node" },
  },
}

local GREP_VALUES = "-A -B -C -m -f --file --after-context --before-context --context --max-count "

---@type table<string, bridge.KnownTool>
return {
  git = git,
  go = go,
  ["gofmt goimports"] = { whole = true, writes = "-w" },
  gh = {
    runs = "alias extension",
    global = true,
    value = "-F --body-file -R --repo",
    text = "-t --title -b --body -q --jq --template --search --notes",
    commands = { ["*"] = {}, api = { first = "text", value = "--input -X -H -f" } },
  },
  cargo = {
    global = true,
    runs = "--config -Z rustc rustdoc",
    leaves = "install uninstall publish login",
    value = "-p -F -j --config -Z --color",
    folder = "-C",
    commands = {
      ["*"] = {},
      ["run test bench"] = { passes_on = true },
      clippy = { runs = "-C --codegen", value = "-A -W -D" },
    },
  },
  ["npm pnpm yarn"] = npm,
  ["npx pnpx bunx uvx"] = {
    runs = "-c --call -p --package --from --with --script-shell --node-options",
    flags = "-y --yes --no --no-install",
    first = "program",
  },
  ["uv poetry pipenv pdm bundle"] = {
    global = true,
    folder = "-C --directory",
    value = "--project --extra --group",
    flags = "-q --quiet --frozen --locked --no-sync",
    commands = { ["*"] = {}, ["run exec"] = { runs = "--with", first = "program" } },
  },
  pip = { runs = "--python", leaves = "--user --break-system-packages config" },
  ["node nodejs bun tsx ts-node"] = {
    runs = [[- -e --eval -p --print -r --require --import --loader --experimental-loader -i
      --interactive --run --env-file --env-file-if-exists --inspect --inspect-brk --inspect-wait]],
    text = "-e --eval -p --print --test-name-pattern --test-skip-pattern",
    flags = "--test -c --check",
    first = "script",
    input = "pipe",
  },
  ["python pypy"] = {
    runs = "- -c -i",
    value = "-W -X",
    text = "-c",
    program = "-m",
    flags = "-u -B -O -I -E -s -S -q -v",
    first = "script",
    input = "pipe",
  },
  ["pytest py.test"] = {
    runs = "-o --override-ini --pdbcls --tx",
    deletes = "--basetemp",
    writes = "--debug",
    leaves = "--pastebin --pyargs",
    value = "-c -r -W -n",
    text = "-k -m",
    code = { ["-p"] = checks.pytest_plugin },
    flags = "--pdb",
  },
  ["jest vitest"] = { text = "-t --testNamePattern" },
  ["sh bash zsh dash ksh fish csh tcsh"] = {
    runs = "- -c -s -i --command --rcfile --init-file",
    value = "-o -O",
    flags = "-e -u -x -n",
    first = "script",
    input = "pipe",
  },
  ["perl ruby php lua luajit osascript"] = {
    runs = "- -e -E -r -M -m -l -B -R",
    writes = "-i",
    text = "-e -E",
    first = "script",
    input = "pipe",
  },
  deno = { runs = "eval repl -", input = "pipe" },
  ["ssh su ed ex vi vim sqlite psql mysql patch at crontab gdb"] = { input = "text" },
  ["eval watch parallel trap alias"] = { operands = checks.shell, input = "pipe" },
  ["source ."] = { first = "script", input = "pipe" },
  ["make gmake"] = {
    runs = "-E --eval -f --file --makefile",
    writes = "-t --touch",
    value = "-I -o -W",
    folder = "-C --directory",
    operands = checks.make_variable,
  },
  find = {
    whole = true,
    runs = "-exec -execdir -ok -okdir",
    deletes = "-delete",
    writes = "-fprint -fprint0 -fprintf -fls",
    leaves = "-files0-from",
    follows = "-L -follow",
    value = "-f -newer -samefile",
    text = "-name -iname -path -ipath -wholename -regex -iregex -lname -printf -perm",
  },
  ["fd fdfind"] = {
    runs = "-x --exec -X --exec-batch",
    follows = "-L --follow",
    value = "-e -t -d -E --ignore-file --search-path",
    folder = "-C --base-directory",
  },
  rg = {
    runs = "--pre --hostname-bin",
    follows = "-L --follow",
    value = GREP_VALUES
      .. "-t -T -j -M -E -d --type --type-not --sort --max-depth --ignore-file --in --in0",
    text = [[-e --regexp -g --glob --iglob --pre-glob -r --replace --type-add --type-clear --color
      --colors --path-separator --context-separator --field-context-separator
      --field-match-separator --hyperlink-format]],
    first = "text",
    unless = "-e --regexp -f --file --files",
  },
  ["grep egrep fgrep"] = {
    follows = "-R --dereference-recursive -S",
    value = GREP_VALUES .. "-d -D --directories --devices --binary-files --exclude-from",
    text = "-e --regexp --include --exclude --exclude-dir --label --group-separator",
    first = "text",
    unless = "-e --regexp -f --file",
  },
  ["sed gsed"] = {
    runs = "-f --file",
    writes = "-i -I --in-place",
    value = "-f --file --line-length",
    code = { ["-e"] = checks.sed, ["--expression"] = checks.sed },
    first = checks.sed,
    unless = "-e --expression -f --file",
  },
  ["awk gawk mawk nawk"] = {
    runs = "-f --file -E --exec -i --include -l --load -e --source -W -D --debug",
    writes = "-o --pretty-print -p --profile -d --dump-variables",
    text = "-F --field-separator -v --assign",
    first = checks.awk,
    unless = "-f --file -E --exec -e --source",
  },
  jq = {
    first = "text",
    value = "-L",
    unless = "-f --from-file --rawfile --slurpfile --argfile",
  },
  sort = {
    runs = "--compress-program",
    writes = "-o --output",
    leaves = "--files0-from",
    value = "-o --output -k -S -T",
    text = "-t --field-separator",
  },
  uniq = { skip = 1, first = checks.output, value = "-f -s -w" },
  ["wc du"] = { leaves = "--files0-from" },
  cut = { text = "-d --delimiter --output-delimiter" },
  ["echo tr basename dirname"] = { operands = "text" },
  printf = { runs = "-v", operands = "text" },
  ["ls cp"] = { follows = "-L --dereference" },
  diff = { follows = "-r --recursive" },
  tree = { writes = "-o -R", follows = "-l", value = "-L", text = "-I -P" },
  ["tar gtar bsdtar"] = {
    old_style = true,
    runs = [[-I --use-compress-program --to-command --checkpoint-action -F --info-script
      --new-volume-script --rsh-command --rmt-command]],
    deletes = "--remove-files --delete --recursive-unlink -U --unlink-first",
    leaves = "-P --absolute-names --absolute-paths -T --files-from",
    follows = "-h --dereference -L",
    value = "-f -X",
    folder = "-C --directory",
    flags = "--checkpoint --file",
  },
  curl = {
    runs = "-K --config --engine --variable",
    writes = [[-o --output -O --remote-name --remote-name-all -D --dump-header -c --cookie-jar
      --trace --trace-ascii --stderr --libcurl --etag-save --hsts --alt-svc]],
    leaves = "-n --netrc --netrc-optional --proto-default",
    value = "-o --output -D --dump-header -d -H -F -T -u -b -A -m -x -e -r",
    text = "--data-raw",
    code = {
      ["-w"] = checks.curl_format,
      ["--write-out"] = checks.curl_format,
      ["-X"] = checks.http_method,
      ["--request"] = checks.http_method,
    },
    flags = "--cookie",
  },
  rsync = {
    runs = "-e --rsh --rsync-path",
    deletes = "--delete* --del --remove-source-files",
    follows = "-L --copy-links -k --copy-dirlinks --copy-unsafe-links",
  },
  ["cc gcc g++ c++ clang clang++"] = {
    whole = true,
    runs = "-wrapper -fplugin -fpass-plugin -specs -B* -Xclang",
    value = "-I* -L* -D* -o*",
  },
  env = { runs = "-S --split-string", value = "-u -P", folder = "-C --chdir", first = "program" },
  timeout = { value = "-k -s --kill-after --signal", skip = 1, first = "program" },
  ["nice nohup time stdbuf setsid exec builtin noglob caffeinate"] = {
    value = "-n",
    first = "program",
  },
  command = { first = "program", unless = "-v -V" },
  ["sudo doas"] = { runs = "-s -i -e", value = "-u -g", first = "program", strict = true },
  xargs = {
    value = "-n -P -L -s -a",
    text = "-I -d -E",
    first = "program",
    strict = true,
    input = "text",
  },
}
