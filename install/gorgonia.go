package install

const cuModule = "gorgonia.org/cu"
