// Loaded into a server before its own code. On SIGUSR2 it collects garbage and prints what is left.
let readings = 0;

process.on('SIGUSR2', () => {
  globalThis.gc();
  // Buffers are freed a moment after the collection that found them dead.
  setTimeout(() => {
    globalThis.gc();
    const { heapUsed, external } = process.memoryUsage();
    console.log(`memory ${++readings} ${heapUsed + external}`);
  }, 100);
});
