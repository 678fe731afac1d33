#include "options.h"

#include "support/terminal.h"

#include <stdio.h>

void refuse(const struct setting *setting, const char *remedy) {
  fail("%s cannot be '%s'; %s", setting->origin, setting->value, remedy);
}

void set_switch(const struct option *option, const struct setting *setting) {
  static const char *const words[] = {"no",  "yes", "false", "true",
                                      "off", "on",  "0",     "1"};
  for (size_t i = 0; i < G_N_ELEMENTS(words); ++i)
    if (!g_ascii_strcasecmp(setting->value, words[i])) {
      *(bool *)option->target = i % 2;
      return;
    }
  refuse(setting, "give yes or no");
}

void set_text(const struct option *option, const struct setting *setting) {
  *(const char **)option->target = setting->value;
}

void add_text(const struct option *option, const struct setting *setting) {
  EP_APPEND(*(strings *)option->target, setting->value);
}

void set_choice(const struct option *option, const struct setting *setting) {
  g_auto(GStrv) choices = g_strsplit(option->argument, "|", -1);
  GString *remedy = g_string_new("choose ");
  for (unsigned i = 0; choices[i]; ++i) {
    if (!strcmp(setting->value, choices[i])) {
      *(unsigned *)option->target = i;
      g_string_free(remedy, true);
      return;
    }
    g_string_append(remedy, !i ? "" : choices[i + 1] ? ", " : " or ");
    g_string_append(remedy, choices[i]);
  }
  refuse(setting, remedy->str);
}

struct parser {
  const struct option *options;
  char **unseen; ///< The words after the latest switch.
  struct command_line result;
};

/// GLib drops the value of a switch, as in --files=no.
static const char *value_of_switch(struct parser *self, const char *name) {
  size_t length = strlen(name);
  while (*self->unseen) {
    const char *word = *self->unseen++;
    if (g_str_has_prefix(word, name) && strchr("=", word[length]))
      return word[length] ? word + length + 1 : "yes";
  }
  return "yes";
}

static gboolean take_option(const char *name, const char *value, void *parser,
                            GError **error) {
  (void)error;
  struct parser *self = parser;
  const struct option *it = self->options;
  while (name[1] == '-' ? strcmp(name + 2, it->name) != 0
                        : name[1] != it->letter)
    ++it;
  struct setting setting = {
      it->name, g_strdup(value ? value : value_of_switch(self, name)),
      g_strdup(name), .folder = ""};
  EP_APPEND(self->result.settings, setting);
  it->apply(it, &setting);
  return true;
}

static gboolean take_argument(const char *name, const char *value, void *parser,
                              GError **error) {
  (void)name, (void)error;
  EP_APPEND(((struct parser *)parser)->result.arguments, g_strdup(value));
  return true;
}

/// To GLib, a "file name" is any text that it must not convert.
static void add_entry(GOptionGroup *group, const struct option *option,
                      GOptionArgFunc take) {
  GOptionEntry entries[2] = {
      {option->name, option->letter,
       option->argument ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG,
       G_OPTION_ARG_CALLBACK, (void *)take, option->help, option->argument}};
  g_option_group_add_entries(group, entries);
}

struct command_line parse_options(char **argv, const struct usage *usage,
                                  const struct option *options) {
  struct parser self = {options, .unseen = argv};
  GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, &self, NULL);
  for (const struct option *it = options; it->name; ++it)
    add_entry(group, it, take_option);
  add_entry(group, &(struct option){G_OPTION_REMAINING, .argument = ""},
            take_argument);
  gboolean wants_help = false;
  g_option_group_add_entries(
      group, (GOptionEntry[2]){{"help", 'h', G_OPTION_FLAG_HIDDEN,
                                G_OPTION_ARG_NONE, &wants_help, NULL, NULL}});

  g_autoptr(GOptionContext) context = g_option_context_new(usage->arguments);
  g_set_prgname(g_strdup_printf("everprof %s", *argv));
  g_option_context_set_main_group(context, group);
  g_option_context_set_summary(context, usage->summary);
  g_option_context_set_description(
      context, g_strconcat("Examples:\n", usage->examples, NULL));
  g_option_context_set_help_enabled(context, false);
  g_option_context_set_strict_posix(context, usage->takes_command);

  GError *error = NULL;
  g_auto(GStrv) words = g_strdupv(argv);
  if (!g_option_context_parse_strv(context, &words, &error))
    fail("%s; see 'everprof %s --help'", error->message, *argv);
  if (wants_help) {
    fputs(g_option_context_get_help(context, true, NULL), stdout);
    exit(finish_output(0));
  }
  EP_APPEND(self.result.arguments, NULL);
  --self.result.arguments.count;
  return self.result;
}
