/* A QEMU plugin that prints the number of instructions run so far, each time that the guest calls getppid.
 *
 * Debian ships no qemu-plugin.h, so this declares what it uses of QEMU 7.2's. The guest must have one thread.
 */
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

enum { ADD_U64 = 0, ARM64_GETPPID = 173 };
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, void *));
void qemu_plugin_register_vcpu_syscall_ret_cb(uint64_t id, void (*callback)(uint64_t, unsigned, int64_t, int64_t));
void qemu_plugin_register_vcpu_tb_exec_inline(void *block, int operation, void *counter, uint64_t amount);
size_t qemu_plugin_tb_n_insns(const void *block);

int qemu_plugin_version = 1;
static uint64_t instructions;

static void count_block(uint64_t id, void *block) {
    qemu_plugin_register_vcpu_tb_exec_inline(block, ADD_U64, &instructions, qemu_plugin_tb_n_insns(block));
}

static void report(uint64_t id, unsigned cpu, int64_t call, int64_t result) {
    if (call == ARM64_GETPPID) dprintf(1, "%" PRIu64 "\n", instructions);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, count_block);
    qemu_plugin_register_vcpu_syscall_ret_cb(id, report);
    return 0;
}
