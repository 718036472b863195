"""Installing Vouch, and switching it on in make, CMake, autoconf and ccache."""

import os
import re
import shutil

from support import BUILD, COMPILER, PLUGIN, ROOT, ScratchTest, last_line, plugin_flags, run

FAULTY = "int main(int argc, char **argv) { int a[2] = {0}; return a[argc]; }\n"
WARNING = r"warning: index \d+ is past the end of 'a'"
STRICT = " ".join(plugin_flags(["error"]))


class ProjectTest(ScratchTest):
    def succeed(self, *command, folder=None, **environment):
        result = run(command, folder or self.folder, env=os.environ | {"LC_ALL": "C", "MAKEFLAGS": ""} | environment)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout + result.stderr

    def make_vouch(self, *words):
        return self.succeed("make", "-s", "--assume-old=all", f"BUILD={BUILD}", *words, folder=ROOT)

    def assert_works(self, root, plugins):
        self.write("a.c", FAULTY)
        self.assertRegex(self.succeed(COMPILER, f"-iplugindir={root}{plugins}", "-fplugin=vouch", "-c", "a.c"), WARNING)
        self.assertEqual(last_line(run([f"{root}/usr/bin/vouch", "check", "a.c"], self.folder)), "verdict: false")


class Installation(ProjectTest):
    def settings(self, *more):
        return [f"DESTDIR={self.folder}/the root", "PLUGIN_FOLDER=/plugin", "PREFIX=/usr", *more]

    def test_installed_files_find_each_other_after_a_move(self):
        self.make_vouch("install", *self.settings())
        (self.folder / "the root").rename(self.folder / "moved")
        self.assert_works("moved", "/plugin")
        self.write("CMakeLists.txt",
                   "cmake_minimum_required(VERSION 3.16)\nproject(a C)\nfind_package(Vouch 0.1 REQUIRED)")
        self.succeed("cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={self.folder}/moved/usr", CC=COMPILER)
        (self.folder / "moved").rename(self.folder / "the root")
        self.make_vouch("uninstall", *self.settings())
        self.assertEqual(self.files("the root/**/[vV]ouch*"), [])

    def test_uninstall_leaves_another_installation(self):
        self.make_vouch("install", *self.settings("INSTALL_NAME=vouch-old"))
        self.make_vouch("install", *self.settings())
        self.make_vouch("uninstall", *self.settings("INSTALL_NAME=vouch-old"))
        self.assertEqual(self.files("**/vouch-old*"), [])
        self.assert_works("the root", "/plugin")

    def test_wrong_settings_are_refused(self):
        for setting, message in [("PREFIX=here", "absolute path"), ("INSTALL_NAME=", "must start with 'vouch'")]:
            result = run(["make", "uninstall", *self.settings(setting)], ROOT)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(message, result.stderr)

    def test_manual_page_holds_all_of_the_help(self):
        page = self.succeed("groff", "-man", "-Tascii", "-P-cbou", "-ww", "-rLL=900n", BUILD / "vouch.1")
        self.assertNotIn("warning:", page)
        words = " ".join(page.lower().split()).replace(":", "")
        lines = [" ".join(line.lower().split()).replace(":", "") for line in self.vouch("--help").stdout.splitlines()]
        self.assertEqual([line for line in lines if line not in words], ["usage"])


class Package(ProjectTest):
    def test_package_works_and_names_its_compiler(self):
        build = self.folder / "build"
        build.mkdir()
        for file in BUILD.glob("[vV]ouch*"):
            (build / file.name).symlink_to(file)
        self.make_vouch("package", f"BUILD={build}")
        package, = build.glob("vouch_*.deb")
        depends = self.succeed("dpkg-deb", "--field", package, "Depends")
        self.assertRegex(depends, r"^(gcc-\d+) \(>= .*\), \1 \(<< .*libglib2.*libz3")
        self.succeed("dpkg-deb", "--extract", package, "root")
        self.assert_works("root", self.succeed(COMPILER, "-print-file-name=plugin").strip())
        self.assertTrue(self.files("root/usr/share/man/man1/vouch.1.gz"))


class Compilers(ProjectTest):
    def test_mismatch_names_both_compilers(self):
        version = self.succeed(COMPILER, "-dumpfullversion").strip()
        target = self.succeed(COMPILER, "-dumpmachine").strip()
        self.write("a.c", FAULTY)
        for real, other in [(f"{version}\0", f"99{version[2:]}\0"), (target, target.upper())]:
            plugin = self.write("vouch.so", PLUGIN.read_bytes().replace(real.encode(), other.encode()))
            result = run([COMPILER, *plugin_flags(plugin=plugin), "-c", "a.c"], self.folder)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr,
                             f"built for .*{other.strip(chr(0))}.*, but this is GCC {version} .* {target};")

    def test_plugin_copied_alone_says_so(self):
        plugin = shutil.copy(PLUGIN, self.folder)
        output = self.succeed(COMPILER, *plugin_flags(plugin=plugin), "-Werror", "-c", self.write("a.c", FAULTY))
        self.assertRegex(output, "note: this file is not verified: .*vouch-gcc.so")

    def test_command_uses_the_compiler_that_it_was_built_for(self):
        self.write("gcc", "#!/bin/sh\nexit 1\n").chmod(0o755)
        environment = os.environ | {"PATH": f"{self.folder}:{os.environ['PATH']}"}
        environment.pop("VOUCH_CC", None)
        self.assertEqual(last_line(self.vouch("check", self.write("a.c", FAULTY), env=environment)), "verdict: false")

    def test_what_is_not_gcc_is_refused(self):
        result = run(["make", f"BUILD={self.folder}", "TARGET_CC=true", self.folder / "vouch-compiler.ini"], ROOT)
        self.assertIn("'true' is not GCC", result.stderr)


class CMake(ProjectTest):
    def project(self, text):
        self.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.16)\nproject(a C)\n{text}\n")
        self.write("a.c", FAULTY)
        return ["cmake", "-B", "out", f"-DCMAKE_C_COMPILER={COMPILER}", f"-DVouch_DIR={BUILD}"]

    def test_only_the_named_target_is_verified(self):
        self.write("b.c", FAULTY)
        configure = self.project('''find_package(Vouch REQUIRED)
            add_executable(a a.c)
            add_executable(b b.c)
            vouch_verify(a OPTIONS property=assert,valid-deref "witness-dir=${CMAKE_SOURCE_DIR}/my witnesses")''')
        self.succeed(*configure)
        output = self.succeed("cmake", "--build", "out")
        self.assertEqual(re.findall(rf"(\w\.c):\d+:\d+: {WARNING}", output), ["a.c"])
        self.assertTrue(self.files("my witnesses/a.vouch-1.*"))
        self.succeed(*configure, "-DVOUCH_OPTIONS=error")
        self.assertIn("error: index", run(["cmake", "--build", "out"], self.folder).stderr)

    def test_option_in_place_of_a_target(self):
        result = run(self.project("find_package(Vouch REQUIRED)\nvouch_verify(error)"), self.folder)
        self.assertIn("'error' is not a target", result.stderr)

    def test_probes_are_left_alone(self):
        configure = self.project('''add_executable(a a.c)
            try_compile(compiles ${CMAKE_BINARY_DIR} ${CMAKE_SOURCE_DIR}/a.c OUTPUT_VARIABLE output)
            message("compiles: ${compiles} ${output}")''')
        output = self.succeed(*configure, f"-DCMAKE_C_FLAGS={STRICT} -fplugin-arg-vouch-report=all")
        self.assertIn("compiles: TRUE", output)
        logs = [path.read_text() for path in self.folder.glob("out/CMakeFiles/CMake*Log.yaml")]
        logs += [path.read_text() for path in self.folder.glob("out/CMakeFiles/*.log")]
        self.assertIn("CMakeCCompilerId.c", "".join(logs))
        self.assertNotIn("[vouch-", "".join([output, *logs]))
        self.assertIn("error: index", run(["cmake", "--build", "out"], self.folder).stderr)


class Make(ProjectTest):
    def test_flag_reaches_compiles_and_links(self):
        self.write("a.c", FAULTY)
        self.write("Makefile", "a: a.o\n\t$(CC) $(CFLAGS) $^ -o $@\n")
        output = self.succeed("make", f"CC={COMPILER}", f"CFLAGS=-O2 -fplugin={PLUGIN}")
        self.assertEqual(len(re.findall(WARNING, output)), 1)

    def test_autoconf_probes_are_left_alone(self):
        self.write("configure.ac", f"""AC_INIT([a], [1])
            AC_PROG_CC
            AC_COMPILE_IFELSE([AC_LANG_SOURCE([[{FAULTY}]])], [], [AC_MSG_ERROR([the probe failed])])
            AC_CONFIG_FILES([Makefile])
            AC_OUTPUT\n""")
        self.write("Makefile.in", "CC = @CC@\nCFLAGS = @CFLAGS@\nall: conftest.o\n")
        self.succeed("autoconf")
        self.succeed("./configure", f"CC={COMPILER}", f"CFLAGS={STRICT} -fplugin-arg-vouch-report=all")
        self.assertNotIn("[vouch-", (self.folder / "config.log").read_text())
        self.write("conftest.c", FAULTY)
        self.assertIn("error: index", run(["make"], self.folder).stderr)

    def test_a_name_alone_makes_no_probe(self):
        self.write("confdefs.h", "#define OURS\n")
        for name in ["conftest.c", "CMakeCCompilerId.c", "CMakeFiles/CMakeTmp/src.c", "cmTC_12345.c"]:
            self.write(name, FAULTY)
            self.assertRegex(self.compile("-c", name).stderr, WARNING)


class Ccache(ProjectTest):
    CLAIM = "int main(int argc, char **argv)\n{{\n    //@ assert argc {};\n    return 0;\n}}\n"

    def build(self, *flags):
        """The diagnostics, and whether they came from the cache."""
        for path in self.folder.glob("[a.]*"):
            os.utime(path, (0, 0))  # ccache does not trust a new file
        log = self.write("log", "")
        output = self.succeed("env", "-u", "CCACHE_DISABLE", "ccache", COMPILER, *plugin_flags(), *flags, "-c", "a.c",
                              CCACHE_DIR=str(self.folder / "cache"), CCACHE_LOGFILE=str(log),
                              CCACHE_SLOPPINESS="include_file_ctime", CCACHE_NOINODECACHE="1")
        return "warning" in output, "_cache_hit" in log.read_text()

    def test_edited_annotation_is_verified_again(self):
        self.write("a.c", self.CLAIM.format(">= 1"))
        self.assertEqual([self.build(), self.build()], [(False, False), (False, True)])
        self.write("a.c", self.CLAIM.format("== 1"))
        self.assertEqual([self.build(), self.build()], [(True, False), (True, True)])

    def test_edited_settings_count(self):
        self.write("a.c", FAULTY)
        self.write(".vouch.ini", "[*]\nproperty = assert\n")
        self.assertEqual([self.build(), self.build()], [(False, False), (False, True)])
        self.write(".vouch.ini", "[*]\nproperty = valid-deref\n")
        self.assertEqual(self.build(), (True, False))

    def test_other_preprocessing_is_untouched(self):
        self.write("a.c", FAULTY)
        self.succeed(COMPILER, *plugin_flags(), "-E", "a.c", "-o", "a.i", CCACHE_DISABLE="1")
        self.assertEqual((self.folder / "a.i").read_text(), self.succeed(COMPILER, "-E", "a.c"))
