/* A tiny compiler on the checked ralloc. It parses sums and products, simplifies them, and prints what is left.
 *
 *   calculator '(2+3)*x+0*y'           (5*x)
 *   calculator --mistake 'x*1'         a finding: dangling after drop_identities
 *
 * With --mistake, one pass frees a name that is still in use. Printing that would be the first use of freed memory,
 * so the program stops before: the check has no need of one.
 */

#include <ctype.h>
#include <shakedown/checks.h>
#include <shakedown/ralloc.h>
#include <stdlib.h>
#include <string.h>

/* A node owns its name and its operands. */
struct node {
  char operation; /* '+' or '*', or 0 in a leaf. */
  const char* name;
  unsigned long number;
  struct node* left;
  struct node* right;
};

struct program {
  struct node* root;
};

static bool makes_mistake;

static void expect(bool is_there, const char* what, const char* rest) {
  if (is_there) return;
  fprintf(stderr, "calculator: expected %s before '%s'\n", what, rest);
  exit(2);
}

static struct node* parse_chain(void* owner, const char** text, char operation);

static struct node* parse_operand(void* owner, const char** text) {
  if (**text == '(') {
    ++*text;
    struct node* inner = parse_chain(owner, text, '+');
    expect(**text == ')', "')'", *text);
    ++*text;
    return inner;
  }
  size_t length = 0;
  while (isalnum((unsigned char)(*text)[length])) ++length;
  expect(length > 0, "a name or a number", *text);
  struct node* leaf = rzalloc_size(owner, sizeof(struct node));
  if (isdigit((unsigned char)**text)) {
    leaf->number = strtoul(*text, NULL, 10);
  } else {
    leaf->name = ralloc_strndup(leaf, *text, length);
  }
  *text += length;
  return leaf;
}

static struct node* parse_chain(void* owner, const char** text, char operation) {
  struct node* left = operation == '+' ? parse_chain(owner, text, '*') : parse_operand(owner, text);
  if (**text != operation) return left;
  ++*text;
  struct node* node = rzalloc_size(owner, sizeof(struct node));
  node->operation = operation;
  node->left = left;
  ralloc_steal(node, left);
  node->right = parse_chain(node, text, operation);
  return node;
}

static bool is_number(const struct node* node) { return node->operation == 0 && node->name == NULL; }
static bool equals(const struct node* node, unsigned long number) { return is_number(node) && node->number == number; }

/* Makes `node` what one of its operands is, and frees both operands. */
static void become(struct node* node, struct node* kept) {
  struct node* left = node->left;
  struct node* right = node->right;
  node->operation = kept->operation;
  node->name = kept->name;
  node->number = kept->number;
  node->left = kept->left;
  node->right = kept->right;
  if (!makes_mistake) ralloc_adopt(node, kept);
  ralloc_free(left);
  ralloc_free(right);
}

static void fold_constants(struct node* node) {
  if (node->operation == 0) return;
  fold_constants(node->left);
  fold_constants(node->right);
  if (!is_number(node->left) || !is_number(node->right)) return;
  const unsigned long other = node->right->number;
  node->left->number = node->operation == '+' ? node->left->number + other : node->left->number * other;
  become(node, node->left);
}

static void drop_identities(struct node* node) {
  if (node->operation == 0) return;
  drop_identities(node->left);
  drop_identities(node->right);
  const bool is_product = node->operation == '*';
  if (equals(node->right, is_product) || (is_product && equals(node->left, 0))) {
    become(node, node->left);
  } else if (equals(node->left, is_product) || (is_product && equals(node->right, 0))) {
    become(node, node->right);
  }
}

static char* print(void* owner, const struct node* node) {
  if (node->operation == 0)
    return node->name ? ralloc_strdup(owner, node->name) : ralloc_asprintf(owner, "%lu", node->number);
  return ralloc_asprintf(owner, "(%s%c%s)", print(owner, node->left), node->operation, print(owner, node->right));
}

#define RUN_PASS(program, pass)      \
  do {                               \
    pass((program)->root);           \
    shakedown_check(program, #pass); \
  } while (0)

int main(int argc, char** argv) {
  makes_mistake = argc == 3 && strcmp(argv[1], "--mistake") == 0;
  if (argc != 2 + makes_mistake) {
    fprintf(stderr, "usage: calculator [--mistake] EXPRESSION\n");
    return 2;
  }
  const char* text = argv[argc - 1];
  struct program* program = rzalloc_size(NULL, sizeof(struct program));
  program->root = parse_chain(program, &text, '+');
  expect(*text == '\0', "the end", text);
  shakedown_check(program, "parse");

  RUN_PASS(program, fold_constants);
  RUN_PASS(program, drop_identities);

  if (!makes_mistake) puts(print(program, program->root));
  ralloc_free(program);
  return 0;
}
