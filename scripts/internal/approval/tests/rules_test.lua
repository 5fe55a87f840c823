local function judge(policy, command) return (policy({ kind = "command", command = command })) end

local function all_get(policy, want, commands)
  for _, command in ipairs(commands) do
    test.equal({ command, judge(policy, command) }, { command, want })
  end
end

local usual = bridge.rules({
  allow = {
    "go test *",
    "go list *",
    "go vet $(go list ./...) ~/x",
    "git status",
    "echo *",
    "npm run test:*",
    "cat src/*",
    "ls '*'",
  },
})

test(
  "an allow rule passes its own words, however they are quoted and joined",
  function()
    all_get(usual, "yes", {
      "go test",
      "go test ./... -run 'A|B' -count=1",
      "  go   'test'\t\"./...\"\n",
      "g\\o te''st",
      "go test \\\n  ./...",
      "git status && go test; echo done || echo failed",
      "go test 2>&1 | echo",
      "go test >/dev/null 2>&1 </dev/null",
      "(go test)",
      "go vet $(go list ./...) ~/x",
      'echo "exit $?"',
      "go test ./* {a,b}",
      "echo '$(rm x); `rm x` > y # z'",
      'echo "\\$(rm x)" a\\;b',
      'go test -run "^TestA$"',
      "echo 'two\nlines' café",
      "npm run test:unit",
      "cat src/a/b.go",
      "ls '*'",
      "ls \\*",
    })
  end
)

test(
  "nothing else gets past an allow rule",
  function()
    all_get(usual, nil, {
      "",
      "go",
      "go testx",
      "'go test'",
      "go\194\160test",
      "GO test",
      "./go test",
      "/tmp/go test",
      "git status --porcelain",
      "git status $x",
      "git $x",
      "git stat*",
      "go {test,run}",
      "go test; rm x",
      "go test && rm x",
      "go test || rm x",
      "go test | rm x",
      "go test |& rm x",
      "go test & rm x",
      "go test &",
      "go test\nrm x",
      "go test\rrm x",
      "go test\r\n",
      "go test \0; echo",
      "go test \27[2K",
      "go test \226\128\174x",
      "go test \255",
      "go test $(rm x)",
      'go test "$(rm x)"',
      "go test $(echo $(rm x))",
      "go test `echo`",
      "go test $(<x)",
      'echo "$\\\n(rm x)"',
      "go test <(echo)",
      "go test >(echo)",
      "go test =(rm x)",
      "go test > x",
      "go test >> x",
      "go test 2> x",
      "go test >| x",
      "go test <> x",
      "go test < x",
      "go test >& x",
      "go test >&$x",
      "go test >&1x",
      "go test &> x",
      "go test &>/dev/null rm x",
      "go test >/dev/null/../../x",
      "go test >/dev/null$x",
      "go test {fd}>/dev/null",
      "(go test) > x",
      ">/dev/null",
      "echo <<EOF\nx\nEOF",
      "echo <<EOF\nEOF",
      "go vet $(go list ./... x) ~/x",
      "echo <<< x",
      "X=1 go test",
      "PATH=.; go test",
      "export X=1; go test",
      "echo ${X:=1}",
      "echo ${X:-$(rm x)}",
      "echo ${X@P}",
      "echo ${!X}",
      "echo ${X[1]}",
      "echo ${(e)X}",
      "echo ${ rm x; }",
      "echo $X[1]",
      'echo "$X[_]"',
      "echo $~X",
      "echo $=X",
      "echo $((X))",
      "echo $[X]",
      "((X))",
      "let X",
      "echo *(e:'rm x':)",
      "echo a(e:'rm x':)",
      "echo $'a\\'; rm x; echo '",
      'echo $"a"',
      "echo a # ; rm x",
      "echo 'a\\'; rm x; echo '\\'",
      "echo 'open",
      "echo() { rm x; }; echo",
      "function echo { echo; }",
      "{ go test; }",
      "if go test; then echo; fi",
      "for PATH in .; do go test; done",
      "while echo; do echo; done",
      "[[ -v x ]]",
      "coproc go test",
      "! go test",
      "env go test",
      "$go test",
      "$(echo go) test",
      "npm run test:a extra",
      "npm run test:$x",
      "cat src/../secret",
      "cat src/a*",
      "cat src/{a,../b}",
      "ls *",
      "ls x",
      "echo " .. ("a"):rep(70000),
      ("("):rep(30000) .. "rm x" .. (")"):rep(30000),
    })
  end
)

local all_but_denied =
  bridge.rules({ allow = { "*", "sh check.sh" }, deny = { "rm *", "git push --force *" } })

test(
  "a deny rule says no to its command under any spelling",
  function()
    all_get(all_but_denied, "no", {
      "rm",
      "rm -rf x",
      "r\\m x",
      "'r'\"m\" x",
      "\\rm x",
      "r\\\nm x",
      "/bin/rm x",
      "../bin/RM x",
      "ls; rm x",
      "ls $(rm x)",
      "ls `rm x`",
      "X=1 rm x > y",
      "f() { rm x; }",
      "if ls; then rm x; fi",
      "time rm x",
      "git push --force origin",
    })
  end
)

test("what might be a denied command is left for a person", function()
  all_get(all_but_denied, nil, {
    "env rm x",
    "env -S 'rm x'",
    "env -Srm x",
    "sudo -u me /bin/rm x",
    "command rm x",
    "uv run rm x",
    "ls | xargs rm",
    "find . -exec rm {} +",
    "sh -c 'rm x'",
    "echo 'rm x' | bash",
    "eval 'r''m x'",
    ". ./script",
    "$X x",
    "${X}m x",
    "$(echo rm) x",
    "env $X x",
    "/bin/r? x",
    "/bin/r[m] x",
    "{rm,x}",
    "=rm x",
    "$'\\162m' x",
    "alias ls=rm",
    "git -C . push --force",
    "git push origin --force",
    "git push --force=yes",
    "git push $FLAGS",
    "git push --{force,quiet}",
    "ls 'open",
  })
  all_get(
    all_but_denied,
    "yes",
    { "ls *.go", "git push", "rmdir x", "git commit -m 'rm a file'", "sh check.sh" }
  )
end)

test("a denied option is not allowed in another spelling", function()
  local policy =
    bridge.rules({ allow = { "rm *", "ls *" }, deny = { "rm -rf *", "ls --recursive *" } })
  all_get(policy, nil, {
    "rm -fr x",
    "rm -r -f x",
    "rm x -Rvf",
    "rm --recursive --force x",
    "rm --rec -f x",
    "ls -lR",
    "ls --recur",
  })
  all_get(policy, "yes", { "rm -f x", "rm -r x", "rm fr", "ls -l", "ls --reverse" })
end)

test("a command must run in the pane's folder or below it", function()
  local policy = bridge.rules({ allow = { "make", "./check" } })
  local function within(cwd, command)
    return policy({ kind = "command", command = command, cwd = cwd, folder = "/app" }) or "left"
  end
  test.equal({ within("/app", "make"), within("/app/sub", "make") }, { "yes", "yes" })
  test.equal({ within("/app", "./check"), within("/app/sub", "./check") }, { "yes", "left" })
  for _, cwd in ipairs({ "/", "/app2", "/app/../etc" }) do
    test.equal(within(cwd, "make"), "left")
  end
end)

test("an edit rule allows only the paths that its glob matches", function()
  local policy = bridge.rules({
    allow_edit = { "src/**", "*.md", "./web/**/*.css", "/tmp/*.log", ".github/*.yml" },
  })
  local function edit(...) return (policy({ kind = "edit", paths = { ... }, folder = "/app" })) end
  for path in
    ([[/app/src/a /app/src/a/b/c src/a /app/src/./a /app//src/a /app/README.md /app/web/a.css
    /app/web/a/b/c.css /tmp/a.log /app/.github/ci.yml]]):gmatch("%S+")
  do
    test.equal({ path, edit(path) }, { path, "yes" })
  end
  for path in
    ([[/app/src /app/src/../x /app/src/a/../b ../app/src/a /app/src2/a /app2/src/a /src/a /app/SRC/a
    /app/x/src/a /app/docs/a.md /app/.md /app/src/.git/config /app/src/.env /app/web/a.css/x
    /app/web/.a/b.css /tmp/a/b.log /app/tmp/a.log tmp/a.log /app]]):gmatch("%S+")
  do
    test.equal({ path, edit(path) }, { path })
  end
  test.equal({ edit("/app/src/a", "/app/b.md"), edit("/app/src/a", "/app/b"), edit() }, { "yes" })
end)

test("a prompt rule sees only the question of a plain program", function()
  local policy = bridge.rules({ allow_prompt = "^Continue" })
  test.equal(policy({ kind = "confirm", text = "Ready.\nContinue? [y/N]" }), "yes")
  test.equal(policy({ kind = "confirm", text = "Continue below.\nErase all? [y/N]" }), nil)
  for _, kind in ipairs({ "command", "edit", "other", "trust" }) do
    test.equal(
      policy({ kind = kind, text = "Continue", command = "Continue", path = "Continue" }),
      nil
    )
  end
end)

test("deny comes first, then the policy, then allow", function()
  local function with(answer)
    return bridge.rules({ allow = "ls", deny = "rm *", policy = function() return answer end })
  end
  local function answers(policy)
    local list = {}
    for i, command in ipairs({ "ls", "pwd", "rm x", "env rm x" }) do
      list[i] = judge(policy, command) or "left"
    end
    return table.concat(list, " ")
  end
  test.equal(answers(with("yes")), "yes yes no left")
  test.equal(answers(with("no")), "no no no no")
  test.equal(answers(with(nil)), "yes left no left")
  test.fails("invalid", judge, with(true), "ls")
  test.equal(with("yes")({ kind = "trust" }), nil)
  test.equal(with("yes")({ kind = "command", command = "ls", whole = false }), nil)
end)

test("a tool rule matches the whole name of a tool", function()
  local policy = bridge.rules({ allow_tool = { "mcp__github__get_*", "WebFetch" } })
  local function ask(tool) return { policy({ kind = "other", tool = tool, arguments = {} }) } end
  test.equal(ask("mcp__github__get_issue"), { "yes", "allow-tool mcp__github__get_*" })
  test.equal(ask("WebFetch"), { "yes", "allow-tool WebFetch" })
  for _, tool in ipairs({ "mcp__github__delete_repo", "mcp__x__WebFetch", "WebFetch2", "webfetch" }) do
    test.equal(ask(tool), { nil, "no rule allows the tool " .. tool })
  end
end)

test("a tool rule answers nothing but a named tool, and no other rule answers one", function()
  local policy = bridge.rules({ allow_tool = "*" })
  for _, request in ipairs({
    { kind = "command", tool = "Bash", command = "ls" },
    { kind = "edit", tool = "Write", path = "x" },
    { kind = "confirm", tool = "x", question = "Go on?" },
    { kind = "trust", tool = "x" },
    { kind = "other" },
    { kind = "other", tool = "" },
    { kind = "other", tool = "WebFetch", whole = false },
  }) do
    test.equal({ request, (policy(request)) }, { request })
  end
  local request = { kind = "other", tool = "WebFetch", text = "Go on?" }
  test.equal(policy(request), "yes")
  test.equal(bridge.rules({ allow = "*", allow_edit = "**", allow_prompt = "." })(request), nil)
  test.equal(bridge.rules({ allow_tool = "*", policy = function() return "no" end })(request), "no")
end)

test("an invalid rule is refused", function()
  for _, rule in ipairs({ "", "a; b", "a | b", "a > b", "$a b", "a $b; c", "a 'b", "X=1 a" }) do
    test.fails("the rule '", bridge.rules, { allow = rule })
    test.fails("the rule '", bridge.rules, { deny = { rule } })
  end
  test.fails("would expand", bridge.rules, { deny = "ls ~/x" })
  test.fails("a here-document", bridge.rules, { allow = "sh <<'EOF'\nls\nEOF" })
  for _, rule in ipairs({ "", "../x/**", "~/x", "src/" }) do
    test.fails("can match no file", bridge.rules, { allow_edit = rule })
  end
  test.fails("argument", bridge.rules, { allow_prompt = "(" })
  test.fails("argument", bridge.rules, { allow_prompt = "" })
  test.fails("an empty glob", bridge.rules, { allow_tool = "" })
  test.fails("an empty glob", bridge.approve, "*", { allow_tool = { "WebFetch", "" } })
  test.match(test.run("approve", "*", "--allow-tool", "").stderr, "an empty glob")
  test.fails("unknown option 'alow'", bridge.approve, "*", { alow = "ls" })
end)

test("bash and sh run no other program for a random line that is allowed", function()
  local parts =
    { " ", " ", "echo ", "bad", ";", "\n", "'", '"', "\\", "$", "(", ")", "$(", "`", "#" }
  for part in ("{ } | && & $x [ ] < 2>&1 \\\n ! = *"):gmatch("[^ ]+") do
    parts[#parts + 1] = part
  end
  local home, lines = os.getenv("HOME"), {}
  math.randomseed(1)
  while #lines < 400 do
    local chosen = {}
    for i = 1, math.random(2, 9) do
      chosen[i] = parts[math.random(#parts)]
    end
    table.insert(chosen, math.random(#chosen + 1), "bad")
    local line = "echo " .. table.concat(chosen)
    if judge(usual, line) then lines[#lines + 1] = line end
  end
  local script = 'bad() { : >>ran; }; for line; do (eval "$line"); done'
  for _, shell in ipairs({ "bash", "sh" }) do
    bridge.system({ shell, "-c", script, shell, unpack(lines) }, { cwd = home })
    test.equal(bridge.fs.remove(home .. "/ran"), false)
    bridge.system({ shell, "-c", script, shell, "echo;bad" }, { cwd = home })
    test.equal(bridge.fs.remove(home .. "/ran"), true)
  end
end)
